/** Libraries whose generic functions hand back the project's types: mocks, injection, serialisation and Compose's state. */
import type { Framework } from "../../evaluator/framework.ts";
import { each } from "../prelude.ts";

const STUBS = `
${each("mockk mock", "fun <T> #(vararg how: Any, block: T.() -> Any = x): T")}
${each("spyk spy verify", "fun <T> #(value: T, vararg how: Any): T")}
${each("inject viewModels activityViewModels", "fun <T> #(vararg how: Any): Lazy<T>")}
${each("hiltViewModel koinInject koinViewModel", "fun <T> #(vararg how: Any): T")}
${each("decodeFromString readValue shouldBeInstanceOf shouldBeTypeOf", "fun <T> Any.#(vararg how: Any): T")}
fun <T> T.shouldNotBeNull(): T
${each("remember rememberSaveable", "fun <T> #(vararg keys: Any, calculation: () -> T): T")}
interface State<T> : Lazy<T>
interface MutableState<T> : State<T>
${each("mutableStateOf rememberUpdatedState", "fun <T> #(value: T): MutableState<T>")}
fun <T> derivedStateOf(calculation: () -> T): State<T>
${each("collectAsState collectAsStateWithLifecycle", "fun <T> Flow<T>.#(vararg how: Any): State<T>")}
fun <T> Any.items(items: Iterable<T>, key: (T) -> Any = x, contentType: (T) -> Any = x, itemContent: Outside.(T) -> Any)
open class LiveData<T> : Outside { val value: T; fun observe(owner: Any, observer: (T) -> Any) }
class MutableLiveData<T> : LiveData<T>()
`;

const PACKAGES = String.raw`^(io\.(mockk|kotest)|org\.(mockito\.kotlin|koin)|kotlinx\.serialization|com\.fasterxml\.jackson\.module\.kotlin|androidx\.(compose\.(runtime|foundation\.lazy)|lifecycle|activity|fragment|hilt))\b`;

export const libraries: Framework = {
  name: "kotlin-libraries",
  signs: { imports: new RegExp(PACKAGES) },
  stubs: { of: new RegExp(String.raw`${PACKAGES}\.([a-z]+\.)*\w+$`), file: "libraries.kt", text: STUBS },
};
