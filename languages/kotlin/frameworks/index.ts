import type { Framework } from "../../evaluator/framework.ts";
import { frameworks as ofJava } from "../../java/frameworks/index.ts";
import { ktorClient } from "./ktor-client.ts";
import { ktorServer } from "./ktor.ts";
import { libraries } from "./libraries.ts";
import { springForKotlin } from "./spring.ts";

export const frameworks: readonly Framework[] = [...ofJava, springForKotlin, ktorServer, ktorClient, libraries];
