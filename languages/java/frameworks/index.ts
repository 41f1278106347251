import type { Framework } from "../../evaluator/framework.ts";
import { android } from "./android.ts";
import { jaxRs } from "./controllers.ts";
import { grpc } from "./grpc.ts";
import { mybatis } from "./mybatis.ts";
import { properties } from "./properties.ts";
import { restAssured } from "./requests.ts";
import { spring } from "./spring.ts";
import { springData } from "./spring-data.ts";
import { assertj, mockito } from "./test-libraries.ts";

export const frameworks: readonly Framework[] = [
  spring,
  springData,
  jaxRs,
  restAssured,
  mybatis,
  properties,
  mockito,
  assertj,
  grpc,
  android,
];
