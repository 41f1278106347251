import { PRELUDE_FOLDER } from "../facts/model.ts";

/** Declarations of one form, where `#` stands for each name. */
export const each = (names: string, form: string): string =>
  names
    .split(/\s+/)
    .map((name) => form.replaceAll("#", name))
    .join("\n");

/** What lists, sequences and flows have alike. `from` is the receiver, and `to` what its operations give. */
const operations = (from: string, to: string): string => `
${each("filter filterNot takeWhile dropWhile onEach sortedBy sortedByDescending distinctBy", `fun <T> ${from}<T>.#(f: (T) -> Any): ${to}<T>`)}
${each("filterNotNull take drop distinct sorted sortedDescending shuffled", `fun <T> ${from}<T>.#(vararg how: Any): ${to}<T>`)}
${each("map mapNotNull", `fun <T, R> ${from}<T>.#(f: (T) -> R): ${to}<R>`)}
${each("first firstOrNull last lastOrNull single singleOrNull", `fun <T> ${from}<T>.#(f: (T) -> Any = x): T`)}
fun <R> ${from}<*>.filterIsInstance(): ${to}<R>
fun <T> ${from}<T>.withIndex(): ${to}<IndexedValue<T>>
fun <T> ${from}<T>.count(f: (T) -> Any = x): Int
fun <T, R> ${from}<T>.fold(start: R, f: (R, T) -> R): R
fun <T> ${from}<T>.reduce(f: (T, T) -> T): T
fun <T> ${from}<T>.toList(): List<T>
fun <T> ${from}<T>.toSet(): Set<T>`;

/** A sequence is an iterable here, so only the operations that give a sequence are declared for it again. */
const eager = (from: string, to: string): string => `${operations(from, to)}
${each("filterIndexed onEachIndexed", `fun <T> ${from}<T>.#(f: (Int, T) -> Any): ${to}<T>`)}
${each("mapIndexed mapIndexedNotNull", `fun <T, R> ${from}<T>.#(f: (Int, T) -> R): ${to}<R>`)}
${each("plus minus", `operator fun <T> ${from}<T>.#(other: Any): ${to}<T>`)}
${each("chunked windowed", `fun <T> ${from}<T>.#(vararg how: Int): ${to}<List<T>>`)}
fun <T, R> ${from}<T>.flatMap(f: (T) -> Iterable<R>): ${to}<R>
fun <T> ${from}<Iterable<T>>.flatten(): ${to}<T>
fun <T> ${from}<T>.sortedWith(order: Comparator<T>): ${to}<T>
fun <T, R> ${from}<T>.zip(other: Iterable<R>): ${to}<Pair<T, R>>
fun <T, R, V> ${from}<T>.zip(other: Iterable<R>, f: (T, R) -> V): ${to}<V>`;

const NUMBERS = "Byte Short Int Long Float Double";

/**
 * The standard library and coroutines by simple names, as far as they carry the project's types or decide between its
 * overloads. Where the JDK has a type, it is that one, and what Kotlin adds to it is an extension. `= x` marks a default.
 */
const text = `
${each("Object String CharSequence Number Throwable Boolean Byte Short Long Float Double", "typealias # = java.lang.#")}
typealias Any = java.lang.Object
typealias Int = java.lang.Integer
typealias Char = java.lang.Character
${each("Iterable Iterator ListIterator Collection List Set", "typealias #<T> = java.util.#<T>\ntypealias Mutable#<T> = java.util.#<T>")}
${each("Map MutableMap", "typealias #<K, V> = java.util.Map<K, V>")}
typealias Enum<E> = java.lang.Enum<E>
${each(`${NUMBERS} Char Boolean`, "typealias #Array = Array<#>\nfun Any.to#(): #\nfun CharSequence.to#(radix: Int): #")}
class Nothing
object Unit
fun <T> arithmetic(vararg operands: Any): T
${each("IntRange IntProgression", "class # : Iterable<Int>")}
class LongRange : Iterable<Long>
class CharRange : Iterable<Char>
${each("Int Long Char", "operator fun #.rangeTo(to: Any): #Range\noperator fun #.rangeUntil(to: Any): #Range\nfun #.until(to: Any): #Range\nfun #.downTo(to: Any): #Range")}
${each("and or xor shl shr ushr inv coerceAtLeast coerceAtMost coerceIn", "fun <T : Comparable<T>> T.#(vararg others: Any): T")}
${each("minOf maxOf min max abs", "fun <T> #(first: T, vararg others: Any): T")}
val Char.code: Int

${each("let use", "fun <T, R> T.#(f: (T) -> R): R")}
${each("also takeIf takeUnless", "fun <T> T.#(f: (T) -> Any): T")}
fun <T> T.apply(f: T.() -> Any): T
fun <T, R> T.run(f: T.() -> R): R
fun <R> run(f: () -> R): R
fun <T, R> with(receiver: T, f: T.() -> R): R
fun <R> synchronized(lock: Any, f: () -> R): R
fun <R> Any.withLock(f: () -> R): R
fun repeat(times: Int, f: (Int) -> Any)
${each("require check assert", "fun #(value: Boolean, message: () -> Any = x)")}
${each("requireNotNull checkNotNull", "fun <T> #(value: T, message: () -> Any = x): T")}
${each("error TODO", "fun #(message: Any = x): Nothing")}
${each("print println", "fun #(message: Any = x)")}
${each("measureTimeMillis measureNanoTime", "fun #(f: () -> Any): Long")}
data class TimedValue<T>(val value: T, val duration: Duration)
fun <T> measureTimedValue(f: () -> T): TimedValue<T>
fun <T> assertNotNull(value: T, message: String = x): T
${each("assertIs assertFailsWith enumValueOf", "fun <T> #(vararg what: Any, f: () -> Any = x): T")}
fun <T> enumValues(): Array<T>

data class Pair<A, B>(val first: A, val second: B)
data class Triple<A, B, C>(val first: A, val second: B, val third: C)
data class IndexedValue<T>(val index: Int, val value: T)
fun <A, B> A.to(that: B): Pair<A, B>
interface KClass<T> { val java: Class<T>; val javaObjectType: Class<T>; val javaPrimitiveType: Class<T>; val simpleName: String; val qualifiedName: String; val objectInstance: T }
interface KType
fun <T> typeOf(): KType
val <T> T.javaClass: Class<T>
val <T> Class<T>.kotlin: KClass<T>
val KClass<*>.starProjectedType: KType
fun KClass<*>.createType(vararg how: Any): KType
${each("methods declaredMethods", "val Class<*>.#: Array<Method>")}
${each("fields declaredFields", "val Class<*>.#: Array<Field>")}
${each("constructors declaredConstructors", "val <T> Class<T>.#: Array<Constructor<T>>")}
${each("annotations declaredAnnotations", "val AnnotatedElement.#: Array<Annotation>")}
fun Annotation.annotationType(): Class<Annotation>
val <T> T.annotationClass: KClass<T>
val Enum<*>.name: String
val Enum<*>.ordinal: Int
interface Lazy<T> { val value: T; operator fun getValue(owner: Any, property: Any): T }
fun <T> lazy(mode: Any = x, f: () -> T): Lazy<T>
interface ReadOnlyProperty<R, T> { operator fun getValue(thisRef: R, property: KProperty<*>): T }
interface ReadWriteProperty<R, T> : ReadOnlyProperty<R, T> { operator fun setValue(thisRef: R, property: KProperty<*>, value: T) }
object Delegates {
  fun <T> notNull(): ReadWriteProperty<Any, T>
  ${each("observable vetoable", "fun <T> #(initialValue: T, f: (Any, T, T) -> Any): ReadWriteProperty<Any, T>")}
}
class Result<T> {
  ${each("getOrNull getOrThrow getOrDefault", "fun #(vararg other: Any): T")}
  ${each("map mapCatching", "fun <R> #(f: (T) -> R): Result<R>")}
  ${each("onFailure recover recoverCatching", "fun #(f: (Throwable) -> Any): Result<T>")}
  fun getOrElse(f: (Throwable) -> Any): T
  fun onSuccess(f: (T) -> Any): Result<T>
  fun <R> fold(onSuccess: (T) -> R, onFailure: (Throwable) -> R): R
  companion object { fun <T> success(value: T): Result<T> }
}
fun <R> runCatching(f: () -> R): Result<R>
fun <T, R> T.runCatching(f: T.() -> R): Result<R>

val CharSequence.length: Int
val CharSequence.lastIndex: Int
val CharSequence.indices: IntRange
operator fun CharSequence.get(index: Int): Char
operator fun String.plus(other: Any): String
${each(
  `trim trimStart trimEnd trimIndent trimMargin prependIndent lowercase uppercase substring substringBefore substringAfter
  substringBeforeLast substringAfterLast removePrefix removeSuffix removeSurrounding replace replaceFirst replaceFirstChar
  repeat padStart padEnd take takeLast drop dropLast format orEmpty ifEmpty ifBlank reversed filter takeWhile dropWhile`,
  "fun CharSequence.#(vararg how: Any): String",
)}
${each("isEmpty isNotEmpty isBlank isNotBlank isNullOrEmpty isNullOrBlank startsWith endsWith contains matches any all none", "fun CharSequence.#(vararg what: Any): Boolean")}
${each("indexOf lastIndexOf count", "fun CharSequence.#(vararg what: Any): Int")}
${each("first last single", "fun CharSequence.#(): Char")}
${each("split lines", "fun CharSequence.#(vararg how: Any): List<String>")}
${each("toByteArray encodeToByteArray", "fun String.#(vararg how: Any): ByteArray")}
fun CharSequence.forEach(f: (Char) -> Any)
fun <R> CharSequence.map(f: (Char) -> R): List<R>
fun String.toCharArray(): CharArray
fun String.toRegex(vararg how: Any): Regex
class Regex { fun replace(vararg how: Any): String }
fun buildString(capacity: Int = x, f: StringBuilder.() -> Any): String
fun StringBuilder.appendLine(what: Any = x): StringBuilder

${each("listOf mutableListOf listOfNotNull emptyList", "fun <T> #(vararg items: T): List<T>")}
${each("setOf mutableSetOf setOfNotNull emptySet", "fun <T> #(vararg items: T): Set<T>")}
${each("mapOf mutableMapOf emptyMap", "fun <K, V> #(vararg items: Pair<K, V>): Map<K, V>")}
fun <T> arrayListOf(vararg items: T): ArrayList<T>
fun <T> hashSetOf(vararg items: T): HashSet<T>
fun <T> linkedSetOf(vararg items: T): LinkedHashSet<T>
fun <T> sortedSetOf(vararg items: T): TreeSet<T>
fun <K, V> hashMapOf(vararg items: Pair<K, V>): HashMap<K, V>
fun <K, V> linkedMapOf(vararg items: Pair<K, V>): LinkedHashMap<K, V>
fun <K, V> sortedMapOf(vararg items: Pair<K, V>): SortedMap<K, V>
${each("arrayOf emptyArray", "fun <T> #(vararg items: T): Array<T>")}
${each(`${NUMBERS} Char`, "fun #Array(size: Int, f: (Int) -> Any = x): #Array")}
fun byteArrayOf(vararg items: Any): ByteArray
fun intArrayOf(vararg items: Any): IntArray
fun charArrayOf(vararg items: Any): CharArray
fun <T> arrayOfNulls(size: Int): Array<T>
fun <T> Array(size: Int, f: (Int) -> T): Array<T>
${each("List MutableList", "fun <T> #(size: Int, f: (Int) -> T): List<T>")}
${each("List Set", "fun <T> build#(capacity: Int = x, f: #<T>.() -> T): #<T>")}
fun <K, V> buildMap(capacity: Int = x, f: Map<K, V>.() -> Any): Map<K, V>
${eager("Iterable", "List")}
${each("size lastIndex", "val Collection<*>.#: Int")}
val Collection<*>.indices: IntRange
fun <T> Iterable<T>.iterator(): Iterator<T>
${each("plus minus", "operator fun <T> Set<T>.#(other: Any): Set<T>")}
${each("get getOrNull getOrElse elementAt elementAtOrNull random removeAt removeFirst removeLast removeFirstOrNull removeLastOrNull min max minOrNull maxOrNull", "fun <T> Iterable<T>.#(vararg how: Any): T")}
${each("find findLast minBy maxBy minByOrNull maxByOrNull", "fun <T> Iterable<T>.#(f: (T) -> Any): T")}
${each("firstNotNullOf firstNotNullOfOrNull sumOf minOf maxOf minOfOrNull maxOfOrNull", "fun <T, R> Iterable<T>.#(f: (T) -> R): R")}
${each("any all none removeAll retainAll", "fun <T> Iterable<T>.#(f: (T) -> Any = x): Boolean")}
${each("isEmpty isNotEmpty isNullOrEmpty contains add addAll", "fun Iterable<*>.#(vararg what: Any): Boolean")}
${each("indexOfFirst indexOfLast", "fun <T> Iterable<T>.#(f: (T) -> Any): Int")}
${each("forEach sortBy sortByDescending", "fun <T> Iterable<T>.#(f: (T) -> Any)")}
${each("toMutableList asList reversed asReversed takeLast dropLast slice asIterable", "fun <T> Iterable<T>.#(vararg how: Any): List<T>")}
${each("toMutableSet toHashSet toSortedSet union intersect subtract", "fun <T> Iterable<T>.#(vararg how: Any): Set<T>")}
${each("toTypedArray copyOf copyOfRange", "fun <T> Iterable<T>.#(vararg how: Any): Array<T>")}
${each("mapTo mapNotNullTo filterTo flatMapTo", "fun <T, C> Iterable<T>.#(into: C, f: (T) -> Any): C")}
${each("orEmpty ifEmpty", "fun <C : Iterable<*>> C.#(f: () -> Any = x): C")}
fun <T> Iterable<T>.forEachIndexed(f: (Int, T) -> Any)
fun <T> Iterator<T>.forEach(f: (T) -> Any)
fun <T, R> Iterable<T>.foldRight(start: R, f: (T, R) -> R): R
fun <T, R> Iterable<T>.foldIndexed(start: R, f: (Int, R, T) -> R): R
fun <T> Iterable<T>.partition(f: (T) -> Any): Pair<List<T>, List<T>>
fun <T> Iterable<T>.joinToString(separator: Any = x, prefix: Any = x, postfix: Any = x, limit: Int = x, truncated: Any = x, transform: (T) -> Any = x): String
fun <T, A> Iterable<T>.joinTo(buffer: A, separator: Any = x, prefix: Any = x, postfix: Any = x, transform: (T) -> Any = x): A
fun <T, K> Iterable<T>.groupBy(key: (T) -> K): Map<K, List<T>>
fun <T, K, V> Iterable<T>.groupBy(key: (T) -> K, value: (T) -> V): Map<K, List<V>>
fun <T, K> Iterable<T>.associateBy(key: (T) -> K): Map<K, T>
fun <T, K, V> Iterable<T>.associateBy(key: (T) -> K, value: (T) -> V): Map<K, V>
fun <T, V> Iterable<T>.associateWith(f: (T) -> V): Map<T, V>
fun <T, K, V> Iterable<T>.associate(f: (T) -> Pair<K, V>): Map<K, V>
fun <K, V> Iterable<Pair<K, V>>.toMap(): Map<K, V>
${each("compareBy compareByDescending", "fun <T> #(vararg keys: (T) -> Any): Comparator<T>")}
${each("thenBy thenByDescending", "fun <T> Comparator<T>.#(key: (T) -> Any): Comparator<T>")}

val Map<*, *>.size: Int
val <K> Map<K, *>.keys: Set<K>
val <V> Map<*, V>.values: Collection<V>
val <K, V> Map<K, V>.entries: Set<Map.Entry<K, V>>
${each("getValue getOrPut getOrElse", "fun <K, V> Map<K, V>.#(key: Any, other: Any = x): V")}
${each("filter filterNot onEach", "fun <K, V> Map<K, V>.#(f: (Map.Entry<K, V>) -> Any): Map<K, V>")}
${each("toMap toMutableMap toSortedMap orEmpty plus minus", "fun <K, V> Map<K, V>.#(vararg how: Any): Map<K, V>")}
${each("map mapNotNull", "fun <K, V, R> Map<K, V>.#(f: (Map.Entry<K, V>) -> R): List<R>")}
${each("forEach any all none", "fun <K, V> Map<K, V>.#(f: (Map.Entry<K, V>) -> Any): Boolean")}
fun <K, V, R> Map<K, V>.flatMap(f: (Map.Entry<K, V>) -> Iterable<R>): List<R>
${each("mapTo mapNotNullTo flatMapTo", "fun <K, V, C> Map<K, V>.#(into: C, f: (Map.Entry<K, V>) -> Any): C")}
fun <K, V, R> Map<K, V>.mapValues(f: (Map.Entry<K, V>) -> R): Map<K, R>
fun <K, V, R> Map<K, V>.mapKeys(f: (Map.Entry<K, V>) -> R): Map<R, V>
fun <K, V> Map<K, V>.filterKeys(f: (K) -> Any): Map<K, V>
fun <K, V> Map<K, V>.filterValues(f: (V) -> Any): Map<K, V>
fun <K, V> Map<K, V>.toList(): List<Pair<K, V>>
fun <K, V> Map<K, V>.asSequence(): Sequence<Map.Entry<K, V>>
fun <T> Optional<T>.getOrNull(): T

interface Sequence<T> : Iterable<T>
${eager("Sequence", "Sequence")}
${each("Iterable Iterator", "fun <T> #<T>.asSequence(): Sequence<T>")}
${each("sequenceOf emptySequence", "fun <T> #(vararg items: T): Sequence<T>")}
fun <T> generateSequence(seed: T, next: (T) -> Any): Sequence<T>
fun <T> sequence(f: SequenceScope<T>.() -> T): Sequence<T>
interface SequenceScope<T>

interface CoroutineScope
interface Job
interface Deferred<T> : Job { fun await(): T }
${each("runBlocking coroutineScope supervisorScope withContext withTimeout withTimeoutOrNull runTest", "fun <R> #(context: Any = x, block: CoroutineScope.() -> R): R")}
fun Any.launch(context: Any = x, start: Any = x, block: CoroutineScope.() -> Any): Job
fun <R> Any.async(context: Any = x, start: Any = x, block: CoroutineScope.() -> R): Deferred<R>
fun <T> Iterable<Deferred<T>>.awaitAll(): List<T>
interface ReceiveChannel<T> : Iterable<T> { fun receive(): T; fun receiveAsFlow(): Flow<T>; fun consumeAsFlow(): Flow<T> }
class Channel<T> : ReceiveChannel<T>
interface Flow<T>
interface FlowCollector<T>
interface SharedFlow<T> : Flow<T>
interface StateFlow<T> : SharedFlow<T> { val value: T }
class MutableSharedFlow<T> : SharedFlow<T>
class MutableStateFlow<T>(value: T) : StateFlow<T> { fun update(f: (T) -> Any) }
${operations("Flow", "Flow")}
${each("flow channelFlow callbackFlow", "fun <T> #(f: FlowCollector<T>.() -> T): Flow<T>")}
${each("flowOf emptyFlow", "fun <T> #(vararg items: T): Flow<T>")}
${each("collect collectLatest", "fun <T> Flow<T>.#(f: (T) -> Any = x)")}
${each("flowOn buffer conflate debounce sample distinctUntilChanged catch retry onStart onCompletion onEmpty", "fun <T> Flow<T>.#(vararg how: Any): Flow<T>")}
${each("flatMapLatest flatMapConcat flatMapMerge", "fun <T, R> Flow<T>.#(f: (T) -> Flow<R>): Flow<R>")}
${each("stateIn shareIn asStateFlow asSharedFlow", "fun <T> Flow<T>.#(scope: Any = x, started: Any = x, initialValue: Any = x, replay: Int = x): StateFlow<T>")}
${each("combine zip", "fun <A, B, R> Flow<A>.#(other: Flow<B>, f: (A, B) -> R): Flow<R>")}
fun <T, R> Flow<T>.mapLatest(f: (T) -> R): Flow<R>
fun <A, B, R> combine(a: Flow<A>, b: Flow<B>, f: (A, B) -> R): Flow<R>
fun <A, B, C, R> combine(a: Flow<A>, b: Flow<B>, c: Flow<C>, f: (A, B, C) -> R): Flow<R>
fun <T> Iterable<T>.asFlow(): Flow<T>
`;

export const prelude = { path: `${PRELUDE_FOLDER}kotlin.kt`, text };
