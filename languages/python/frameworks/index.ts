import type { Framework } from "../../evaluator/framework.ts";
import { blinker } from "./blinker.ts";
import { clients, urllib } from "./clients.ts";
import { commands } from "./commands.ts";
import { django } from "./django/index.ts";
import { fastapi } from "./fastapi.ts";
import { flask } from "./flask.ts";
import { grpc } from "./grpc.ts";
import { packaging } from "./packaging.ts";
import { pydantic } from "./pydantic.ts";
import { pytest } from "./pytest.ts";
import { servers } from "./servers.ts";
import { alembic, sqlalchemy } from "./sqlalchemy.ts";
import { tasks } from "./tasks.ts";

export const frameworks: readonly Framework[] = [
  packaging,
  fastapi,
  flask,
  django,
  clients,
  urllib,
  sqlalchemy,
  alembic,
  pydantic,
  tasks,
  commands,
  blinker,
  pytest,
  servers,
  grpc,
];
