/** Stubs of managers and query sets, as far as they carry a model from one place to another. */
import { methods } from "../stubs.ts";

const NARROWING =
  "all filter exclude annotate alias order_by reverse distinct none union intersection difference select_related " +
  "prefetch_related extra defer only using select_for_update raw iterator aiterator";

const text = `
class Rows[T]:
${methods("get aget create acreate first afirst last alast earliest aearliest latest alatest", "T")}
${methods("get_or_create aget_or_create update_or_create aupdate_or_create", "tuple[T, bool]")}
${methods("bulk_create abulk_create", "list[T]")}
${methods("in_bulk ain_bulk", "dict[int, T]")}
${methods("count acount update aupdate bulk_update abulk_update", "int")}
${methods("exists aexists contains acontains", "bool")}
${methods("aggregate aaggregate delete adelete", "dict")}
${methods("values values_list dates datetimes", "QuerySet[dict]")}
    @property
    def model(self) -> type[T]: ...
class QuerySet[T](Rows[T]):
${methods(`${NARROWING} __or__ __and__`, "Self")}
    def __iter__(self) -> Iterator[T]: ...
    def __getitem__(self, index) -> T: ...
    @classmethod
    def as_manager(cls) -> Self: ...
class Manager[T](Rows[T]):
${methods(`${NARROWING} get_queryset`, "QuerySet[T]")}
${methods("db_manager", "Self")}
    @classmethod
    def from_queryset(cls, queryset): ...
BaseManager = UserManager = BaseUserManager = Manager
`;

export const stubs = {
  of: /^django\.(db\.models|contrib\.(auth|gis\.db\.models))\.(\w+\.)?\w*(Manager|QuerySet)$/,
  file: "django.pyi",
  text,
};
