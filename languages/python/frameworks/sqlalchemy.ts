/** SQLAlchemy 1 and 2, Flask-SQLAlchemy and SQLModel: what queries and relationships give. Also Alembic's migrations. */
import { evaluate, typeFrom } from "../../evaluator/evaluate.ts";
import { nearestTo } from "../../evaluator/foreign.ts";
import type { Framework } from "../../evaluator/framework.ts";
import type { Linker } from "../../evaluator/policy.ts";
import { argumentOf, isFrom, termOf, textOf, valuesOf, type Term } from "../../evaluator/terms.ts";
import {
  instanceOf,
  isTyped,
  lastName,
  unionOf,
  type Maybe,
  type Meaning,
  type Value,
} from "../../evaluator/values.ts";
import { standardInstance } from "../../common/standard.ts";
import * as E from "../../facts/expr.ts";
import type { CallExpr, Decl, Expr } from "../../facts/model.ts";
import { backrefKey, opOf, tableKey } from "../vocabulary.ts";
import { ANY_TABLE, listen, readListeners } from "./listeners.ts";
import { classAt, comesFrom, decoratorFrom } from "./origins.ts";
import { inheriting, lacks, methods, stubInstance } from "./stubs.ts";

const FILE = "sqlalchemy.pyi";

/** One entity gives its instances, and two give pairs. Of more, and of columns, the rows are not known. */
const entities = (head: string, result: string): string =>
  [
    `@overload\n${head.replace("(", "[T](")}entity: type[T]) -> ${result}[T]: ...`,
    `@overload\n${head.replace("(", "[A, B](")}a: type[A], b: type[B]) -> ${result}[tuple[A, B]]: ...`,
    `${head}*entities) -> ${result}: ...`,
  ].join("\n");

const text = `
class Select[T]:
${methods("where filter filter_by order_by group_by having limit offset slice distinct options params values returning", "Self")}
${methods("join outerjoin join_from select_from with_for_update execution_options populate_existing union union_all", "Self")}
class ScalarResult[T](Iterable[T], AsyncIterable[T]):
${methods("first one one_or_none", "T")}
${methods("all fetchall fetchmany", "list[T]")}
${methods("unique yield_per", "Self")}
class Query[T](Select[T], ScalarResult[T]):
${methods("get scalar get_or_404 first_or_404 one_or_404", "T")}
${methods("paginate", "Pagination[T]")}
${methods("select", "Select[T]")}
class Result[T](Iterable[tuple[T]]):
${methods("scalar scalar_one scalar_one_or_none", "T")}
${methods("scalars", "ScalarResult[T]")}
${methods("unique", "Self")}
class Pagination[T](Iterable[T]):
    items: list[T]
class Session:
${methods("__enter__ __aenter__", "Self")}
${entities("def query(self, ", "Query").replace(/^/gm, "    ")}
    def get[T](self, entity: type[T], *key) -> T: ...
    def get_one[T](self, entity: type[T], *key) -> T: ...
    def merge[T](self, instance: T) -> T: ...
    def execute[T](self, statement: Select[T], *values) -> Result[T]: ...
    def scalar[T](self, statement: Select[T], *values) -> T: ...
    def scalars[T](self, statement: Select[T], *values) -> ScalarResult[T]: ...
    def stream_scalars[T](self, statement: Select[T], *values) -> ScalarResult[T]: ...
    def exec[T](self, statement: Select[T]) -> ScalarResult[T]: ...
class sessionmaker:
${methods("__call__ begin", "Session")}
class scoped_session(Session):
${methods("__call__", "Session")}
AsyncSession = Session
async_sessionmaker = sessionmaker
async_scoped_session = scoped_session
session: scoped_session
${entities("def select(", "Select")}
def delete[T](entity: type[T]) -> Select[T]: ...
update = insert = delete
def aliased[T](entity: T) -> T: ...
def get_or_404[T](entity: type[T], key) -> T: ...
def first_or_404[T](statement: Select[T]) -> T: ...
def one_or_404[T](statement: Select[T]) -> T: ...
def paginate[T](statement: Select[T]) -> Pagination[T]: ...
class Heir[T]:
    query: Query[T]
`;

const PACKAGE = "^(sqlalchemy|sqlmodel|flask_sqlalchemy)\\.(\\w+\\.)*";
const RELATIONSHIP = new RegExp(`${PACKAGE}[rR]elationship$`);
const HOOK = new RegExp(`${PACKAGE}(validates|listens_for|reconstructor|compiles)$`);

/** A relationship may name its class in a string, which the registry of all mapped classes looks up. */
const mappedClass = (cx: Linker, from: Decl, name: string | undefined): Decl | undefined =>
  name === undefined ? undefined : nearestTo(from.file.path, cx.index.published(tableKey(lastName(name))));

function targetOf(cx: Linker, from: Decl, call: Term<CallExpr>): Decl | undefined {
  const given = argumentOf(call, 0, "argument");
  const returned =
    given?.expr.kind === "decl" && given.expr.decl.kind === "lambda" ? given.expr.decl.values[0] : undefined;
  return classAt(cx, returned ? termOf(returned) : given) ?? mappedClass(cx, from, textOf(cx, given));
}

/** Whether a relationship holds one object or many follows from the tables' keys, so it may be either. */
function related(cx: Linker, type: Decl | undefined): Maybe {
  const one = type && instanceOf(type);
  return one && unionOf([one, standardInstance(cx, "list", [one]), stubInstance(cx, FILE, "Query", [one])]);
}

function relationshipOf(cx: Linker, field: Decl): Term<CallExpr> | undefined {
  const [value] = valuesOf(field);
  const isOne = value?.kind === "call" && /^relationship$/i.test(E.nameOf(value.callee));
  return isOne && comesFrom(cx, value.callee, RELATIONSHIP) ? termOf(value) : undefined;
}

/** In `Mapped[list["Post"]]` too, a class need not be imported. */
function mappedType(cx: Linker, field: Decl, type: Expr | undefined): Maybe {
  const inner = opOf(type);
  const declared = typeFrom(cx, type);
  if (inner?.name === "subscript" && !declared) return mappedType(cx, field, inner.indices[0]);
  if (inner?.name === "subscript" && isTyped(declared) && declared.args.length === 1 && !declared.args[0])
    return instanceOf(declared.decl, [mappedType(cx, field, inner.indices[0])]);
  const named = !declared && type?.kind === "name" ? mappedClass(cx, field, type.name) : undefined;
  return named ? instanceOf(named) : declared;
}

function typeOf(cx: Linker, field: Decl): Maybe {
  if (field.kind !== "field") return undefined;
  const declared = opOf(field.type);
  const wrapper = declared?.name === "subscript" ? evaluate(cx, declared.base) : undefined;
  if (declared?.name === "subscript" && wrapper?.kind === "external" && /^sqlalchemy\..*Mapped$/.test(wrapper.name)) {
    const type = mappedType(cx, field, declared.indices[0]);
    return lastName(wrapper.name) === "Mapped" ? type : stubInstance(cx, FILE, "Query", [type]);
  }
  const relationship = relationshipOf(cx, field);
  if (!relationship) return undefined;
  return field.type ? mappedType(cx, field, field.type) : related(cx, targetOf(cx, field, relationship));
}

/** The attribute that a `backref` of another class puts on this one. */
function backref(cx: Linker, object: Value, name: string): Meaning {
  if (object.kind !== "instance" || !lacks(cx, object, name)) return undefined;
  const field = cx.index.published(backrefKey(name)).find((each) => {
    const relationship = relationshipOf(cx, each);
    return relationship && targetOf(cx, each, relationship) === object.decl;
  });
  return related(cx, field?.parent);
}

const ofModel = inheriting(FILE, /^flask_sqlalchemy\.(\w+\.)*Model$/);

export const sqlalchemy: Framework = {
  name: "sqlalchemy",
  signs: { imports: /^(sqlalchemy|sqlmodel|flask_sqlalchemy)\b/ },
  stubs: { of: new RegExp(`${PACKAGE}(?!(Result|Heir)$)\\w+$`), file: FILE, text },
  member: (cx, object, name) => ofModel(cx, object, name) ?? backref(cx, object, name),
  typeOf,
  calls: [
    [
      /^relationship$/,
      (site, w) => {
        const name = isFrom(w.cx, site.expr.callee, RELATIONSHIP) ? textOf(w.cx, argumentOf(site, 0)) : undefined;
        const target = mappedClass(w.cx, w.file.root, name);
        if (target) w.refer("type", target);
      },
    ],
    [
      /^listen$/,
      (site, w) => {
        if (!isFrom(w.cx, site.expr.callee, /^sqlalchemy\./)) return;
        const code = argumentOf(site, 2, "fn");
        w.entry(code, "run by SQLAlchemy");
        listen(w, argumentOf(site, 0, "target"), code);
      },
    ],
  ],
  definition(decl, w) {
    if (decoratorFrom(w.cx, decl, HOOK)) w.entry(decl, "run by SQLAlchemy");
    readListeners(decl, w);
    const isTable = decl.kind === "class" && w.cx.index.published(tableKey(decl.name)).includes(decl);
    if (!isTable) return;
    w.entry(decl, "declares a table");
    w.emit(ANY_TABLE, decl, true);
  },
};

const READ_BY_ALEMBIC = /^((down_)?revision|branch_labels|depends_on|(up|down)grade(_\w+)?)$/;

export const alembic: Framework = {
  name: "alembic",
  signs: { imports: /^alembic\b/ },
  definition(decl, w) {
    const { root } = w.file;
    if (decl.parent === root && READ_BY_ALEMBIC.test(decl.name) && w.cx.index.members(root, "down_revision").length > 0)
      w.entry(decl, "a migration");
  },
  calls: [
    [
      /^run_migrations$/,
      (site, w) => isFrom(w.cx, site.expr.callee, /^alembic\.context\./) && w.entry(w.file.root, "runs the migrations"),
    ],
  ],
};
