import { PRELUDE_FOLDER } from "../facts/model.ts";

/** `Map.of`, for one to ten pairs. */
const MAP_FACTORIES = Array.from({ length: 10 }, (_, last) => {
  const pairs = Array.from({ length: last + 1 }, (_, i) => `A key${i}, B value${i}`);
  return `static <A, B> Map<A, B> of(${pairs.join()});`;
}).join(" ");

/** The JDK by simple names, as far as it carries the project's types or decides between its overloads. */
const text = `
class Object { String toString(); int hashCode(); boolean equals(Object o); Class<?> getClass(); void notify(); void notifyAll(); }
interface Serializable {} interface Cloneable {} interface Annotation {} interface AutoCloseable { void close(); }
interface Closeable extends AutoCloseable {} interface Flushable {} interface Appendable {} interface Readable {}
interface Comparable<T> { int compareTo(T other); }
interface CharSequence { int length(); char charAt(int i); }
class String implements CharSequence, Comparable<String>, Serializable {
  String substring(int... range); String trim(); String strip(); String toLowerCase(Object... locale); String toUpperCase(Object... locale);
  String replace(Object a, Object b); String replaceAll(String a, String b); String concat(String s); String repeat(int n); String intern();
  String[] split(Object... how); char[] toCharArray(); byte[] getBytes(Object... charset); int indexOf(Object... what); int lastIndexOf(Object... what);
  boolean isEmpty(); boolean startsWith(Object... what); boolean endsWith(String s); boolean contains(Object s); String formatted(Object... args);
  static String valueOf(Object... value); static String format(Object... args); static String join(Object... args);
}
class StringBuilder implements CharSequence, Appendable { StringBuilder append(Object... what); }
class Number implements Serializable { int intValue(); long longValue(); double doubleValue(); float floatValue(); short shortValue(); byte byteValue(); }
${[
  ["Byte", "byte", "Byte"],
  ["Short", "short", "Short"],
  ["Integer", "int", "Int"],
  ["Long", "long", "Long"],
  ["Float", "float", "Float"],
  ["Double", "double", "Double"],
]
  .map(
    ([box, primitive, parsed]) => `class ${box} extends Number implements Comparable<${box}> {
  static ${primitive} MIN_VALUE, MAX_VALUE, NaN, POSITIVE_INFINITY, NEGATIVE_INFINITY; static ${box} valueOf(Object... value);
  static ${primitive} parse${parsed}(Object... text); static String toString(${primitive} value); static String toHexString(${primitive} value); }`,
  )
  .join("\n")}
class Boolean implements Serializable, Comparable<Boolean> {
  static Boolean TRUE, FALSE; static Boolean valueOf(Object value); static boolean parseBoolean(String s); boolean booleanValue();
}
class Character implements Serializable, Comparable<Character> { static Character valueOf(char c); char charValue(); }
class BigInteger extends Number {} class BigDecimal extends Number {} class AtomicInteger extends Number { int get(); } class AtomicLong extends Number { long get(); }
class Enum<E> implements Comparable<E>, Serializable { String name(); int ordinal(); static E[] values(); static E valueOf(String name); }
class Throwable implements Serializable { String getMessage(); Throwable getCause(); }
class Error extends Throwable {} class AssertionError extends Error {} class Exception extends Throwable {}
class IOException extends Exception {} class EOFException extends IOException {} class InterruptedException extends Exception {}
class RuntimeException extends Exception {} class IllegalArgumentException extends RuntimeException {}
class IllegalStateException extends RuntimeException {} class NumberFormatException extends IllegalArgumentException {}
class NullPointerException extends RuntimeException {} class UnsupportedOperationException extends RuntimeException {}
interface Type {} interface ParameterizedType extends Type { Type getRawType(); Type getOwnerType(); Type[] getActualTypeArguments(); }
interface GenericArrayType extends Type { Type getGenericComponentType(); }
interface WildcardType extends Type { Type[] getUpperBounds(); Type[] getLowerBounds(); }
interface TypeVariable<D> extends Type { Type[] getBounds(); }
interface AnnotatedElement { <A> A getAnnotation(Class<A> type); }
class Class<T> implements Type, AnnotatedElement, Serializable {
  T cast(Object o); T newInstance(); T[] getEnumConstants(); String getName(); String getSimpleName(); Class<?> getSuperclass(); Class<?> getComponentType();
  Type getGenericSuperclass(); Constructor<T> getConstructor(Object... types); Constructor<T> getDeclaredConstructor(Object... types);
  Field getField(String name); Field getDeclaredField(String name); Method getMethod(Object... what); Method getDeclaredMethod(Object... what);
  static Class<?> forName(Object... name);
}
interface Member { String getName(); Class<?> getDeclaringClass(); } class AccessibleObject implements AnnotatedElement {}
class Constructor<T> extends AccessibleObject implements Member { T newInstance(Object... args); }
class Field extends AccessibleObject implements Member { Class<?> getType(); Type getGenericType(); Object get(Object owner); }
class Method extends AccessibleObject implements Member { Class<?> getReturnType(); Type getGenericReturnType(); Object invoke(Object... args); }
${["Reader", "Writer", "InputStream", "OutputStream"]
  .map(
    (base) =>
      `class ${base} implements Closeable${base === "Writer" ? ", Appendable, Flushable" : ""} {} class Buffered${base} extends ${base} {} class File${base} extends ${base} {}`,
  )
  .join("\n")}
class StringReader extends Reader {} class InputStreamReader extends Reader {} class CharArrayReader extends Reader {}
class StringWriter extends Writer {} class OutputStreamWriter extends Writer {} class PrintWriter extends Writer {} class CharArrayWriter extends Writer {}
class ByteArrayInputStream extends InputStream {} class ByteArrayOutputStream extends OutputStream { byte[] toByteArray(); }
class PrintStream extends OutputStream implements Appendable {} class File implements Serializable { Path toPath(); } interface Path { File toFile(); }

interface Runnable { void run(); } interface Callable<V> { V call(); } interface Supplier<T> { T get(); }
interface Consumer<T> { void accept(T t); } interface BiConsumer<T, U> { void accept(T t, U u); }
interface Predicate<T> { boolean test(T t); } interface BiPredicate<T, U> { boolean test(T t, U u); }
interface Function<T, R> { R apply(T t); } interface BiFunction<T, U, R> { R apply(T t, U u); }
interface UnaryOperator<T> extends Function<T, T> {} interface BinaryOperator<T> extends BiFunction<T, T, T> {}
interface ToIntFunction<T> { int applyAsInt(T t); } interface ToLongFunction<T> { long applyAsLong(T t); } interface ToDoubleFunction<T> { double applyAsDouble(T t); }
interface Comparator<T> { int compare(T a, T b); default Comparator<T> reversed() {} }

interface Iterable<T> { Iterator<T> iterator(); default void forEach(Consumer<T> action) {} }
interface Iterator<E> { E next(); boolean hasNext(); } interface ListIterator<E> extends Iterator<E> { E previous(); } interface Enumeration<E> { E nextElement(); }
interface Collection<E> extends Iterable<E> { int size(); boolean isEmpty(); Stream<E> stream(); Stream<E> parallelStream(); boolean removeIf(Predicate<E> test); <T> T[] toArray(T[] into); }
interface List<E> extends Collection<E> {
  E get(int i); E set(int i, E e); E remove(int i); E getFirst(); E getLast(); List<E> subList(int from, int to); ListIterator<E> listIterator(int... at);
  void sort(Comparator<E> order); void replaceAll(UnaryOperator<E> f); static <T> List<T> of(T... items); static <T> List<T> copyOf(Iterable<T> items);
}
interface Set<E> extends Collection<E> { static <T> Set<T> of(T... items); static <T> Set<T> copyOf(Iterable<T> items); }
interface SortedSet<E> extends Set<E> { E first(); E last(); } interface NavigableSet<E> extends SortedSet<E> {}
interface Queue<E> extends Collection<E> { E poll(Object... timeout); E peek(); E remove(); E element(); } interface BlockingQueue<E> extends Queue<E> { E take(); }
interface Deque<E> extends Queue<E> { E pop(); E getFirst(); E getLast(); E peekFirst(); E peekLast(); E pollFirst(); E pollLast(); E removeFirst(); E removeLast(); }
interface Map<K, V> {
  interface Entry<K, V> { K getKey(); V getValue(); }
  V get(Object key); V put(K key, V value); V putIfAbsent(K key, V value); V remove(Object key); V getOrDefault(Object key, V other); int size();
  V computeIfAbsent(K key, Function<K, V> f); V computeIfPresent(K key, BiFunction<K, V, V> f); V compute(K key, BiFunction<K, V, V> f);
  V merge(K key, V value, BiFunction<V, V, V> f); void forEach(BiConsumer<K, V> action);
  Set<K> keySet(); Collection<V> values(); Set<Entry<K, V>> entrySet();
  ${MAP_FACTORIES}
}
interface SortedMap<K, V> extends Map<K, V> { K firstKey(); K lastKey(); } interface ConcurrentMap<K, V> extends Map<K, V> {}
interface NavigableMap<K, V> extends SortedMap<K, V> { Entry<K, V> firstEntry(); Entry<K, V> lastEntry(); Entry<K, V> floorEntry(K key); Entry<K, V> ceilingEntry(K key); }
${Object.entries({
  "Collection<E>": "AbstractCollection",
  "List<E>": "AbstractList ArrayList Vector CopyOnWriteArrayList",
  "List<E>, Deque<E>": "LinkedList",
  "Set<E>": "AbstractSet HashSet LinkedHashSet EnumSet",
  "NavigableSet<E>": "TreeSet",
  "Queue<E>": "PriorityQueue ConcurrentLinkedQueue",
  "BlockingQueue<E>": "LinkedBlockingQueue ArrayBlockingQueue",
  "Deque<E>": "ArrayDeque",
})
  .flatMap(([bases, names]) =>
    names.split(" ").map((name) => `class ${name}<E> implements ${bases} { ${name}(Iterable<E> items); }`),
  )
  .join("\n")}
${"AbstractMap HashMap LinkedHashMap IdentityHashMap WeakHashMap EnumMap Hashtable"
  .split(" ")
  .map((name) => `class ${name}<K, V> implements Map<K, V> { ${name}(Map<K, V> items); }`)
  .join("\n")}
class TreeMap<K, V> implements NavigableMap<K, V> {} class ConcurrentHashMap<K, V> implements ConcurrentMap<K, V> {}
class Stack<E> extends Vector<E> { E pop(); E peek(); }
class Arrays { static <T> List<T> asList(T[] items); static <T> List<T> asList(T... items); static <T> Stream<T> stream(T[] items); static <T> T[] copyOf(T[] items, int length); }
class Collections {
  static <T> List<T> singletonList(T item); static <T> Set<T> singleton(T item); static <K, V> Map<K, V> singletonMap(K key, V value);
  static <T> List<T> emptyList(); static <T> Set<T> emptySet(); static <K, V> Map<K, V> emptyMap(); static <T> void sort(List<T> items, Comparator<T>... order);
  static <T> List<T> unmodifiableList(List<T> items); static <T> Set<T> unmodifiableSet(Set<T> items); static <K, V> Map<K, V> unmodifiableMap(Map<K, V> items);
}
class Objects { static <T> T requireNonNull(T value, Object... message); static <T> T requireNonNullElse(T value, T other); }
class Optional<T> {
  T get(); T orElse(T other); T orElseGet(Supplier<T> other); T orElseThrow(Object... error); void ifPresent(Consumer<T> action); void ifPresentOrElse(Consumer<T> action, Runnable other);
  Optional<T> filter(Predicate<T> test); <R> Optional<R> map(Function<T, R> f); <R> Optional<R> flatMap(Function<T, Optional<R>> f); Stream<T> stream();
  static <V> Optional<V> of(V value); static <V> Optional<V> ofNullable(V value);
}
interface Stream<T> {
  Stream<T> filter(Predicate<T> test); Stream<T> takeWhile(Predicate<T> test); Stream<T> peek(Consumer<T> action); Stream<T> sorted(Comparator<T>... order);
  Stream<T> distinct(); Stream<T> parallel(); Stream<T> limit(long n); Stream<T> skip(long n); <R> Stream<R> map(Function<T, R> f); <R> Stream<R> flatMap(Function<T, Stream<R>> f);
  IntStream mapToInt(ToIntFunction<T> f); LongStream mapToLong(ToLongFunction<T> f); DoubleStream mapToDouble(ToDoubleFunction<T> f);
  void forEach(Consumer<T> action); void forEachOrdered(Consumer<T> action); boolean anyMatch(Predicate<T> test); boolean allMatch(Predicate<T> test); boolean noneMatch(Predicate<T> test);
  Optional<T> findFirst(); Optional<T> findAny(); Optional<T> min(Comparator<T> order); Optional<T> max(Comparator<T> order);
  Optional<T> reduce(BinaryOperator<T> f); T reduce(T start, BinaryOperator<T> f); List<T> toList(); List<T> collect(ToList into); Set<T> collect(ToSet into); <R> R collect(Object... into); Iterator<T> iterator();
  static <V> Stream<V> of(V[] items); static <V> Stream<V> of(V... items); static <V> Stream<V> concat(Stream<V> a, Stream<V> b);
}
interface ToList {} interface ToSet {} class Collectors { static ToList toList(); static ToList toUnmodifiableList(); static ToSet toSet(); }
class Reference<T> { Reference(T value); T get(); } class WeakReference<T> extends Reference<T> { WeakReference(T value); } class SoftReference<T> extends Reference<T> { SoftReference(T value); }
class AtomicReference<T> { AtomicReference(T value); T get(); T getAndSet(T value); } class ThreadLocal<T> { T get(); }
interface Future<T> { T get(Object... timeout); }
class CompletableFuture<T> implements Future<T> {
  T join(); <R> CompletableFuture<R> thenApply(Function<T, R> f); <R> CompletableFuture<R> thenCompose(Function<T, CompletableFuture<R>> f);
  CompletableFuture<Void> thenAccept(Consumer<T> action); static <V> CompletableFuture<V> supplyAsync(Supplier<V> f, Object... executor); static <V> CompletableFuture<V> completedFuture(V value);
}
`;

export const prelude = { path: `${PRELUDE_FOLDER}jdk.java`, text };
