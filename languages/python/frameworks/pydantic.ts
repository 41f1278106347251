/** pydantic, and SQLModel's share of it: what makes a model, and the methods that it calls. */
import type { Framework } from "../../evaluator/framework.ts";
import { isFunction } from "../../facts/model.ts";
import { decoratorFrom } from "./origins.ts";
import { inheriting, methods } from "./stubs.ts";

const FILE = "pydantic.pyi";

const text = `
class Heir[T]:
${methods("model_validate model_validate_json model_validate_strings model_construct model_copy sqlmodel_update", "T")}
${methods("parse_obj parse_raw parse_file from_orm construct copy validate", "T")}
${methods("model_dump model_json_schema schema", "Mapping")}
${methods("model_dump_json json schema_json", "str")}
${methods("model_rebuild update_forward_refs dict", "None")}
class TypeAdapter[T]:
    def __init__(self, type: type[T]): ...
${methods("validate_python validate_json validate_strings", "T")}
def parse_obj_as[T](type: type[T], value) -> T: ...
`;

const MODEL = /^(pydantic\w*|sqlmodel)\.(\w+\.)*((Base|Root|Generic|SQL)Model|BaseSettings)$/;
const HOOK = /^pydantic\.(\w+\.)*((field_|model_|root_)?validator|(field|model)_serializer|computed_field)$/;

export const pydantic: Framework = {
  name: "pydantic",
  signs: { imports: /^(pydantic|sqlmodel)/ },
  stubs: { of: /^pydantic\.(\w+\.)?(TypeAdapter|parse_obj_as)$/, file: FILE, text },
  member: inheriting(FILE, MODEL),
  definition(decl, w) {
    if (isFunction(decl) && decoratorFrom(w.cx, decl, HOOK)) w.entry(decl, "run by its pydantic model");
  },
};
