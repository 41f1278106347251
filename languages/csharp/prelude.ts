import { PRELUDE_FOLDER } from "../facts/model.ts";

const upTo = (most: number, write: (names: string[]) => string): string =>
  Array.from({ length: most }, (_, last) => write(Array.from({ length: last + 1 }, (_, i) => `T${i + 1}`))).join("\n");

const BY_ARITY = upTo(9, (types) => {
  const [list, inputs, params] = [
    types.join(),
    types.map((type) => `in ${type}`).join(),
    types.map((type) => `${type} a${type}`).join(),
  ];
  const items = types.map((type, i) => `${type} Item${i + 1};`).join(" ");
  return `delegate void Action<${inputs}>(${params}); delegate R Func<${inputs}, out R>(${params});
struct ValueTuple<${list}> : ITuple { ${items} } class Tuple<${list}> : ITuple { ${items} }`;
});

const each = (names: string, write: (name: string) => string): string => names.split(" ").map(write).join("\n");

const NUMBERS = each(
  "SByte Byte Int16 UInt16 Int32 UInt32 Int64 UInt64 IntPtr UIntPtr Int128 BigInteger Single Double Decimal",
  (type) =>
    `struct ${type} : Scalar<${type}> { ${type} Zero, One, Epsilon, NaN, PositiveInfinity, NegativeInfinity; static extern bool IsNaN, IsInfinity; }`,
);

/** LINQ has each of these for a sequence, and for a query that a database runs. */
const linq = (sequence: string, fn: (types: string) => string): string => {
  const [from, to] = [`this ${sequence}<T> s`, `${sequence}<T>`];
  const ordered = `IOrdered${sequence.slice(1)}<T>`;
  return `
${each("Where SkipWhile TakeWhile", (name) => `${to} ${name}<T>(${from}, ${fn("T, bool")} f); ${to} ${name}<T>(${from}, ${fn("T, int, bool")} f);`)}
${each("Skip Take SkipLast TakeLast Distinct Reverse Concat Union Except Intersect Append Prepend DefaultIfEmpty Order OrderDescending", (name) => `${to} ${name}<T>(${from}, params dynamic[] rest);`)}
${each("OrderBy OrderByDescending ThenBy ThenByDescending DistinctBy", (name) => `${ordered} ${name}<T, K>(${from}, ${fn("T, K")} f, dynamic by = null);`)}
${sequence}<R> Select<T, R>(${from}, ${fn("T, R")} f); ${sequence}<R> Select<T, R>(${from}, ${fn("T, int, R")} f);
${sequence}<R> SelectMany<T, R>(${from}, ${fn("T, IEnumerable<R>")} f); ${sequence}<R> SelectMany<T, R>(${from}, ${fn("T, int, IEnumerable<R>")} f);
${sequence}<R> SelectMany<T, C, R>(${from}, ${fn("T, IEnumerable<C>")} f, ${fn("T, C, R")} g);
${sequence}<IGrouping<K, T>> GroupBy<T, K>(${from}, ${fn("T, K")} f, IEqualityComparer<K> by = null);
${sequence}<IGrouping<K, V>> GroupBy<T, K, V>(${from}, ${fn("T, K")} f, ${fn("T, V")} g, dynamic by = null);
${sequence}<R> GroupBy<T, K, R>(${from}, ${fn("T, K")} f, ${fn("K, IEnumerable<T>, R")} g, dynamic by = null);
${sequence}<R> Join<T, U, K, R>(${from}, IEnumerable<U> u, ${fn("T, K")} f, ${fn("U, K")} g, ${fn("T, U, R")} h, dynamic by = null);
${sequence}<R> GroupJoin<T, U, K, R>(${from}, IEnumerable<U> u, ${fn("T, K")} f, ${fn("U, K")} g, ${fn("T, IEnumerable<U>, R")} h);
${sequence}<R> Cast<R>(this ${sequence} s); ${sequence}<R> OfType<R>(this ${sequence} s);`;
};

const PICKS = "First FirstOrDefault Last LastOrDefault Single SingleOrDefault";
const TEST = "Func<T, bool> f";

/**
 * .NET by simple names, as far as it carries the project's types or decides between its overloads; and the libraries that
 * most tests use. `extern string Trim, Replace;` stands for methods with all their overloads. What is in `Extensions`
 * is in scope everywhere.
 */
const text = `
class Object { string ToString(); bool Equals(object o); static bool Equals(object a, object b); static bool ReferenceEquals(object a, object b); int GetHashCode(); Type GetType(); object MemberwiseClone(); }
struct Void {} class ValueType {} class Attribute {} struct Pointer<T> { T this[long i] { get; } } struct Index { implicit operator Index(int i); } struct Range {}
interface IDisposable { void Dispose(); } interface IAsyncDisposable { ValueTask DisposeAsync(); } interface ICloneable { object Clone(); }
interface IComparable { int CompareTo(object o); } interface IComparable<in T> { int CompareTo(T o); } interface IEquatable<T> { bool Equals(T o); }
interface IFormattable { extern string ToString; } interface ISpanFormattable : IFormattable {} interface IConvertible {} interface IFormatProvider { object GetFormat(Type t); } interface ITuple { int Length; object this[int i] { get; } }
interface IServiceProvider { object GetService(Type t); } interface IProgress<in T> { void Report(T value); }
interface IObservable<out T> { IDisposable Subscribe(IObserver<T> o); } interface IObserver<in T> { void OnNext(T value); extern void OnError, OnCompleted; }
interface Scalar<T> : IComparable, IComparable<T>, IEquatable<T>, ISpanFormattable, IConvertible { T MinValue, MaxValue; static extern T Parse, ParseExact; static bool TryParse(dynamic s, out T value); static bool TryParse(dynamic s, dynamic how, out T value); static bool TryParse(dynamic s, dynamic how, dynamic where, out T value); }
${NUMBERS}
struct Boolean : Scalar<bool> {} struct Char : Scalar<char> { static extern bool IsDigit, IsLetter, IsLetterOrDigit, IsWhiteSpace, IsUpper, IsLower, IsControl; static extern char ToUpper, ToLower, ToUpperInvariant, ToLowerInvariant; }
class Enum : IComparable, ISpanFormattable, IConvertible { bool HasFlag(Enum flag); static T Parse<T>(params dynamic[] how); static object Parse(Type t, params dynamic[] how); static T[] GetValues<T>(); static Array GetValues(Type t); static bool TryParse<T>(dynamic s, out T value); static bool TryParse<T>(dynamic s, bool c, out T value); static extern string GetName; static extern string[] GetNames; static extern bool IsDefined; }
struct Nullable<T> { T Value; bool HasValue; extern T GetValueOrDefault; } class Nullable { extern Type GetUnderlyingType; }
sealed class String : IEnumerable<char>, IComparable, IComparable<string>, IEquatable<string>, IConvertible, ICloneable {
  int Length; string Empty; char this[int i] { get; } implicit operator ReadOnlySpan<char>(string s);
  extern string Substring, Trim, TrimStart, TrimEnd, ToLower, ToUpper, ToLowerInvariant, ToUpperInvariant, PadLeft, PadRight, Insert, Remove, Normalize, ReplaceLineEndings;
  static extern string Format, Join, Concat, Create, Intern; static extern bool IsNullOrEmpty, IsNullOrWhiteSpace; static extern int Compare, CompareOrdinal;
  extern int IndexOf, LastIndexOf, IndexOfAny, LastIndexOfAny; extern string[] Split; extern char[] ToCharArray; extern bool StartsWith, EndsWith, Contains, Equals; extern string Replace;
}
class FormattableString : IFormattable { string Format; extern string Invariant; extern object[] GetArguments; } enum StringComparison { Ordinal, OrdinalIgnoreCase, InvariantCulture, InvariantCultureIgnoreCase, CurrentCulture, CurrentCultureIgnoreCase }
class StringComparer : IComparer<string>, IEqualityComparer<string>, IComparer, IEqualityComparer { StringComparer Ordinal, OrdinalIgnoreCase, InvariantCulture, InvariantCultureIgnoreCase, CurrentCulture, CurrentCultureIgnoreCase; }
sealed class StringBuilder { int Length, Capacity; char this[int i] { get; } extern StringBuilder Append, AppendFormat, AppendJoin, Insert, Remove, Replace, Clear; StringBuilder AppendLine(string s = null); extern string ToString; }
class Encoding { Encoding UTF8, ASCII, Unicode, Default; extern string GetString; extern byte[] GetBytes; extern int GetByteCount; } class UTF8Encoding : Encoding {}
class CultureInfo : IFormatProvider { CultureInfo InvariantCulture, CurrentCulture, CurrentUICulture, Parent; string Name, TwoLetterISOLanguageName; extern CultureInfo GetCultureInfo, CreateSpecificCulture; }
struct Guid : Scalar<Guid> { Guid Empty; extern Guid NewGuid; extern byte[] ToByteArray; }
struct TimeSpan : Scalar<TimeSpan> { TimeSpan Zero; long Ticks; int Days, Hours, Minutes, Seconds, Milliseconds; double TotalDays, TotalHours, TotalMinutes, TotalSeconds, TotalMilliseconds; extern TimeSpan FromDays, FromHours, FromMinutes, FromSeconds, FromMilliseconds, FromTicks, Add, Subtract, Negate, Duration; TimeSpan operator +(TimeSpan a, TimeSpan b); TimeSpan operator -(TimeSpan a, TimeSpan b); TimeSpan operator *(TimeSpan a, double b); }
interface Moment<T> : Scalar<T> { T Now, UtcNow, Today, UnixEpoch; DateTime Date; TimeSpan TimeOfDay; long Ticks; int Year, Month, Day, Hour, Minute, Second, Millisecond, DayOfYear; extern T Add, AddYears, AddMonths, AddDays, AddHours, AddMinutes, AddSeconds, AddMilliseconds, AddTicks, FromDateTime; T operator +(T a, TimeSpan b); T operator -(T a, TimeSpan b); TimeSpan operator -(T a, T b); }
struct DateTime : Moment<DateTime> { extern DateTime ToUniversalTime, ToLocalTime, SpecifyKind; } class TimeProvider { TimeProvider System; extern DateTimeOffset GetUtcNow, GetLocalNow; extern long GetTimestamp; extern TimeSpan GetElapsedTime; } struct DateOnly : Moment<DateOnly> {} struct TimeOnly : Moment<TimeOnly> {}
struct DateTimeOffset : Moment<DateTimeOffset> { DateTime DateTime, UtcDateTime, LocalDateTime; TimeSpan Offset; extern DateTimeOffset ToUniversalTime, ToLocalTime, ToOffset, FromUnixTimeSeconds, FromUnixTimeMilliseconds; extern long ToUnixTimeSeconds, ToUnixTimeMilliseconds; implicit operator DateTimeOffset(DateTime d); }
class Stopwatch { TimeSpan Elapsed; long ElapsedMilliseconds, ElapsedTicks; extern Stopwatch StartNew; extern long GetTimestamp; extern void Start, Stop, Restart, Reset; }
class Uri { string AbsoluteUri, AbsolutePath, Host, Scheme, Query, OriginalString, LocalPath, PathAndQuery; int Port; extern string EscapeDataString, UnescapeDataString; } class Version { int Major, Minor; }
class Math { ${each("Min Max Abs Clamp Round Floor Ceiling Truncate", (name) => `T ${name}<T>(T a, params dynamic[] rest);`)} extern double Pow, Sqrt, Log, Log10, Exp, Sin, Cos; extern int Sign; }
class Convert { extern string ToString, ToBase64String, ToHexString; extern int ToInt32; extern long ToInt64; extern double ToDouble; extern decimal ToDecimal; extern bool ToBoolean; extern byte ToByte; extern char ToChar; extern byte[] FromBase64String; extern object ChangeType; }
class Random { Random Shared; extern int Next; extern double NextDouble; } class Environment { string NewLine, MachineName, CurrentDirectory; int ProcessorCount, CurrentManagedThreadId; extern string GetEnvironmentVariable, GetFolderPath; }
class Console { TextWriter Out, Error; TextReader In; extern void Write, WriteLine; extern string ReadLine; }
class Exception { string Message, StackTrace, Source; Exception InnerException; IDictionary Data; extern Exception GetBaseException; } class SystemException : Exception {}
class AggregateException : Exception { ReadOnlyCollection<Exception> InnerExceptions; extern AggregateException Flatten; } class ArgumentException : SystemException { string ParamName; }
${each("InvalidOperation NotSupported NotImplemented Format IO Timeout OperationCanceled InvalidCast NullReference KeyNotFound DivideByZero IndexOutOfRange UnauthorizedAccess Application", (name) => `class ${name}Exception : SystemException {}`)}
class ArgumentNullException : ArgumentException {} class ArgumentOutOfRangeException : ArgumentException {} class ObjectDisposedException : InvalidOperationException {} class TaskCanceledException : OperationCanceledException {}

class Delegate { MethodInfo Method; object Target; extern object DynamicInvoke; } class EventArgs { EventArgs Empty; }
delegate void Action(); delegate R Func<out R>(); delegate bool Predicate<in T>(T a); delegate int Comparison<in T>(T a, T b); delegate R Converter<in T, out R>(T a);
delegate void EventHandler(object sender, EventArgs e); delegate void EventHandler<T>(object sender, T e);
${BY_ARITY}
${each("Tuple ValueTuple", (name) => `class ${name} { ${upTo(4, (types) => `${name}<${types.join()}> Create<${types.join()}>(${types.map((type) => `${type} a${type}`).join()});`)} }`)}
class Lazy<T> { Lazy(Func<T> f, params dynamic[] how); T Value; bool IsValueCreated; } class WeakReference<T> { bool TryGetTarget(out T target); }
class AsyncLocal<T> { T Value; } class ThreadLocal<T> : IDisposable { ThreadLocal(Func<T> f); T Value; }
class Expression { Type Type; Expression<F> Lambda<F>(params dynamic[] parts); } class LambdaExpression : Expression { Expression Body; Delegate Compile(); } class Expression<F> : LambdaExpression { extern F Compile; }
class MemberExpression : Expression { MemberInfo Member; Expression Expression; } class UnaryExpression : Expression { Expression Operand; } class MethodCallExpression : Expression { MethodInfo Method; Expression Object; ReadOnlyCollection<Expression> Arguments; }
interface ICustomAttributeProvider { extern bool IsDefined; object[] GetCustomAttributes(bool inherit); object[] GetCustomAttributes(Type t, bool inherit); } class MemberInfo : ICustomAttributeProvider { string Name; Type DeclaringType, ReflectedType; }
class Type : MemberInfo { string FullName, Namespace, AssemblyQualifiedName; Type BaseType; Assembly Assembly; Type[] GenericTypeArguments; bool IsGenericType, IsAbstract, IsInterface, IsClass, IsEnum, IsArray, IsValueType;
  extern Type GetElementType, GetGenericTypeDefinition, MakeGenericType, MakeArrayType, GetType; extern Type[] GetInterfaces, GetGenericArguments, GetNestedTypes; extern bool IsAssignableFrom, IsAssignableTo, IsSubclassOf, IsInstanceOfType;
  extern MethodInfo GetMethod; extern MethodInfo[] GetMethods; extern PropertyInfo GetProperty; extern PropertyInfo[] GetProperties; extern FieldInfo GetField; extern FieldInfo[] GetFields; extern ConstructorInfo GetConstructor; extern ConstructorInfo[] GetConstructors; extern MemberInfo[] GetMember, GetMembers; }
class TypeInfo : Type { Type AsType(); } class Assembly : ICustomAttributeProvider { string FullName, Location; extern Type GetType; extern Type[] GetTypes, GetExportedTypes; extern Assembly GetExecutingAssembly, GetEntryAssembly, Load; extern Stream GetManifestResourceStream; }
class MethodBase : MemberInfo { extern ParameterInfo[] GetParameters; extern object Invoke; } class MethodInfo : MethodBase { Type ReturnType; extern Delegate CreateDelegate; T CreateDelegate<T>(object target = null); extern MethodInfo MakeGenericMethod, GetGenericMethodDefinition; extern Type[] GetGenericArguments; } class ConstructorInfo : MethodBase {}
class PropertyInfo : MemberInfo { Type PropertyType; MethodInfo GetMethod, SetMethod; extern object GetValue; extern MethodInfo GetGetMethod, GetSetMethod; } class FieldInfo : MemberInfo { Type FieldType; extern object GetValue; } class ParameterInfo : ICustomAttributeProvider { string Name; Type ParameterType; MemberInfo Member; }
class Activator { T CreateInstance<T>(); object CreateInstance(Type t, params dynamic[] args); } class Unsafe { T As<T>(object o); R As<T, R>(ref T a); }

interface IEnumerable { IEnumerator GetEnumerator(); } interface IEnumerator { object Current; bool MoveNext(); }
interface IEnumerable<out T> : IEnumerable { IEnumerator<T> GetEnumerator(); } interface IEnumerator<out T> : IEnumerator, IDisposable { T Current; }
interface IAsyncEnumerable<out T> { extern IAsyncEnumerator<T> GetAsyncEnumerator; } interface IAsyncEnumerator<out T> : IAsyncDisposable { T Current; ValueTask<bool> MoveNextAsync(); }
interface ICollection : IEnumerable { int Count; } interface IList : ICollection { object this[int i] { get; } } interface IDictionary : ICollection { object this[object key] { get; } ICollection Keys, Values; }
interface IReadOnlyCollection<out T> : IEnumerable<T> { int Count; } interface IReadOnlyList<out T> : IReadOnlyCollection<T> { T this[int i] { get; } } interface IReadOnlySet<T> : IReadOnlyCollection<T> { bool Contains(T a); }
interface ICollection<T> : IEnumerable<T> { int Count; void Add(T a); bool Remove(T a); bool Contains(T a); void Clear(); extern void CopyTo; }
interface IList<T> : ICollection<T> { T this[int i] { get; } int IndexOf(T a); void Insert(int i, T a); void RemoveAt(int i); }
interface ISet<T> : ICollection<T> { bool Add(T a); extern void UnionWith, ExceptWith, IntersectWith; extern bool SetEquals, Overlaps, IsSubsetOf; }
interface IOrderedEnumerable<out T> : IEnumerable<T> {} interface IQueryable : IEnumerable {} interface IQueryable<out T> : IEnumerable<T>, IQueryable {} interface IOrderedQueryable<out T> : IQueryable<T> {}
interface IGrouping<out K, out T> : IEnumerable<T> { K Key; } interface ILookup<K, T> : IEnumerable<IGrouping<K, T>> { IEnumerable<T> this[K key] { get; } }
interface IComparer {} interface IEqualityComparer {} interface IComparer<in T> { int Compare(T a, T b); } interface IEqualityComparer<in T> { bool Equals(T a, T b); int GetHashCode(T a); }
class Comparer<T> : IComparer<T>, IComparer { Comparer<T> Default; Comparer<T> Create(Comparison<T> f); } class EqualityComparer<T> : IEqualityComparer<T>, IEqualityComparer { EqualityComparer<T> Default; }
class Array : IList, ICloneable { int Length, Rank; extern int GetLength; extern object GetValue; static T[] Empty<T>(); static T Find<T>(T[] a, Predicate<T> f); static T[] FindAll<T>(T[] a, Predicate<T> f); static bool Exists<T>(T[] a, Predicate<T> f); static void ForEach<T>(T[] a, Action<T> f); static R[] ConvertAll<T, R>(T[] a, Converter<T, R> f); static void Sort<T>(T[] a, Comparison<T> f); }
sealed class Array<T> : Array, IList<T>, IReadOnlyList<T> { T this[params long[] at] { get; } }
sealed class Matrix<T> : Array { T this[params long[] at] { get; } IEnumerator<T> GetEnumerator(); }
interface Spanned<T, S> { int Length; bool IsEmpty; S Empty; T this[int i] { get; } extern S Slice; T[] ToArray(); extern void CopyTo, Fill, Clear; }
ref struct Span<T> : Spanned<T, Span<T>> { implicit operator Span<T>(T[] a); implicit operator ReadOnlySpan<T>(Span<T> a); } ref struct ReadOnlySpan<T> : Spanned<T, ReadOnlySpan<T>> { implicit operator ReadOnlySpan<T>(T[] a); }
struct Memory<T> : Spanned<T, Memory<T>> { Span<T> Span; implicit operator Memory<T>(T[] a); implicit operator ReadOnlyMemory<T>(Memory<T> a); } struct ReadOnlyMemory<T> : Spanned<T, ReadOnlyMemory<T>> { ReadOnlySpan<T> Span; implicit operator ReadOnlyMemory<T>(T[] a); }
struct ArraySegment<T> : IList<T>, IReadOnlyList<T> { T[] Array; int Offset; } class ArrayPool<T> { ArrayPool<T> Shared; extern T[] Rent; }
class List<T> : IList<T>, IReadOnlyList<T>, IList { void AddRange(IEnumerable<T> all); void ForEach(Action<T> f); void Sort(Comparison<T> f); void Sort(IComparer<T> by = null); void Reverse(); T[] ToArray(); extern List<T> GetRange; ReadOnlyCollection<T> AsReadOnly(); extern void InsertRange, RemoveRange;
  T Find(Predicate<T> f); T FindLast(Predicate<T> f); List<T> FindAll(Predicate<T> f); int FindIndex(Predicate<T> f); int FindLastIndex(Predicate<T> f); int RemoveAll(Predicate<T> f); bool Exists(Predicate<T> f); bool TrueForAll(Predicate<T> f); List<R> ConvertAll<R>(Converter<T, R> f); }
class Collection<T> : IList<T>, IReadOnlyList<T>, IList { IList<T> Items; } class ReadOnlyCollection<T> : IList<T>, IReadOnlyList<T>, IList {} class ObservableCollection<T> : Collection<T> {} class KeyedCollection<K, T> : Collection<T> { T this[K key] { get; } }
class HashSet<T> : ISet<T>, IReadOnlySet<T>, IReadOnlyCollection<T> { int RemoveWhere(Predicate<T> f); } class SortedSet<T> : ISet<T>, IReadOnlySet<T> { T Min, Max; } class FrozenSet<T> : ISet<T>, IReadOnlySet<T> {}
class Stack<T> : IReadOnlyCollection<T>, ICollection { void Push(T a); T Pop(); T Peek(); bool TryPop(out T a); bool TryPeek(out T a); T[] ToArray(); void Clear(); }
class Queue<T> : IReadOnlyCollection<T>, ICollection { void Enqueue(T a); T Dequeue(); T Peek(); bool TryDequeue(out T a); bool TryPeek(out T a); T[] ToArray(); void Clear(); }
class ConcurrentQueue<T> : Queue<T> {} class ConcurrentStack<T> : Stack<T> {} class ConcurrentBag<T> : IReadOnlyCollection<T> { void Add(T a); bool TryTake(out T a); } class BlockingCollection<T> : ConcurrentBag<T> { extern T Take; extern IEnumerable<T> GetConsumingEnumerable; }
class LinkedList<T> : ICollection<T>, IReadOnlyCollection<T> { LinkedListNode<T> First, Last; extern LinkedListNode<T> AddFirst, AddLast, AddAfter, AddBefore, Find; } class LinkedListNode<T> { T Value; LinkedListNode<T> Next, Previous; }
struct KeyValuePair<K, V> { KeyValuePair(K key, V value); K Key; V Value; } class KeyValuePair { KeyValuePair<K, V> Create<K, V>(K key, V value); }
interface IReadOnlyDictionary<K, V> : IReadOnlyCollection<KeyValuePair<K, V>> { V this[K key] { get; } IEnumerable<K> Keys; IEnumerable<V> Values; bool ContainsKey(K key); bool TryGetValue(K key, out V value); }
interface IDictionary<K, V> : ICollection<KeyValuePair<K, V>> { V this[K key] { get; } ICollection<K> Keys; ICollection<V> Values; bool ContainsKey(K key); bool TryGetValue(K key, out V value); void Add(K key, V value); bool Remove(K key); }
class Dictionary<K, V> : IDictionary<K, V>, IReadOnlyDictionary<K, V>, IDictionary { V this[K key] { get; } ICollection<K> Keys; ICollection<V> Values; bool TryAdd(K key, V value); bool Remove(K key, out V value); bool ContainsValue(V value); }
${each("Sorted ReadOnly Frozen Immutable ImmutableSorted", (kind) => `class ${kind}Dictionary<K, V> : IDictionary<K, V>, IReadOnlyDictionary<K, V> { ${kind}Dictionary<K, V> Empty; }`)} class SortedList<K, V> : IDictionary<K, V>, IReadOnlyDictionary<K, V> {}
class ConcurrentDictionary<K, V> : IDictionary<K, V>, IReadOnlyDictionary<K, V> { V GetOrAdd(K key, Func<K, V> f); V GetOrAdd(K key, V value); V GetOrAdd<A>(K key, Func<K, A, V> f, A a); V AddOrUpdate(K key, Func<K, V> f, Func<K, V, V> g); V AddOrUpdate(K key, V value, Func<K, V, V> g); bool TryAdd(K key, V value); bool TryRemove(K key, out V value); }
class ConditionalWeakTable<K, V> { bool TryGetValue(K key, out V value); V GetValue(K key, Func<K, V> f); extern V GetOrCreateValue; }
interface IImmutableList<T> : IReadOnlyList<T> {} interface Immutable<T, S> : IImmutableList<T> { S Empty; int Length; bool IsEmpty; S Add(T a); extern S AddRange, Remove, RemoveAt, Insert, SetItem, Clear; }
struct ImmutableArray<T> : Immutable<T, ImmutableArray<T>>, IList<T> {} class ImmutableList<T> : Immutable<T, ImmutableList<T>>, IList<T> {} class ImmutableHashSet<T> : Immutable<T, ImmutableHashSet<T>>, ISet<T> {}
${each("ImmutableArray ImmutableList ImmutableHashSet", (name) => `class ${name} { ${name}<T> Create<T>(params T[] all); }`)}
class Enumerable { IEnumerable<int> Range(int a, int b); IEnumerable<T> Repeat<T>(T a, int n); IEnumerable<T> Empty<T>(); }

struct CancellationToken { CancellationToken None; bool IsCancellationRequested; extern void ThrowIfCancellationRequested; } class CancellationTokenSource : IDisposable { CancellationToken Token; extern CancellationTokenSource CreateLinkedTokenSource; extern void Cancel, CancelAfter; }
class TaskAwaiter<T> { T GetResult(); } class Timeout { TimeSpan InfiniteTimeSpan; int Infinite; }
class Task : IDisposable { Task CompletedTask; AggregateException Exception; bool IsCompleted, IsFaulted, IsCanceled; extern Task ConfigureAwait, Delay, Yield, WaitAsync; extern void Wait, WaitAll; TaskAwaiter<Void> GetAwaiter(); Task ContinueWith(Action<Task> f, params dynamic[] how);
  Task<T> FromResult<T>(T a); Task FromException(Exception e); Task<T> FromException<T>(Exception e); Task Run(Action f, dynamic token = null); Task Run(Func<Task> f, dynamic token = null); Task<T> Run<T>(Func<T> f, dynamic token = null); Task<T> Run<T>(Func<Task<T>> f, dynamic token = null);
  Task<T[]> WhenAll<T>(IEnumerable<Task<T>> all); Task<T[]> WhenAll<T>(params Task<T>[] all); Task WhenAll(IEnumerable<Task> all); Task WhenAll(params Task[] all); Task<Task<T>> WhenAny<T>(IEnumerable<Task<T>> all); Task<Task> WhenAny(params Task[] all); }
class Task<T> : Task { T Result; extern Task<T> ConfigureAwait, WaitAsync; TaskAwaiter<T> GetAwaiter(); Task ContinueWith(Action<Task<T>> f, params dynamic[] how); Task<R> ContinueWith<R>(Func<Task<T>, R> f, params dynamic[] how); }
struct ValueTask { ValueTask CompletedTask; extern ValueTask ConfigureAwait; Task AsTask(); TaskAwaiter<Void> GetAwaiter(); ValueTask<T> FromResult<T>(T a); }
struct ValueTask<T> { ValueTask(T a); ValueTask(Task<T> a); T Result; extern ValueTask<T> ConfigureAwait; Task<T> AsTask(); TaskAwaiter<T> GetAwaiter(); }
class TaskCompletionSource<T> { Task<T> Task; void SetResult(T a); bool TrySetResult(T a); } class TaskCompletionSource { Task Task; }
class Interlocked { T Exchange<T>(ref T a, T b); T CompareExchange<T>(ref T a, T b, T c); T Increment<T>(ref T a); T Decrement<T>(ref T a); } class Volatile { T Read<T>(ref T a); }
class Parallel { void ForEach<T>(IEnumerable<T> all, Action<T> f); void ForEach<T>(IEnumerable<T> all, dynamic how, Action<T> f); Task ForEachAsync<T>(IEnumerable<T> all, Func<T, CancellationToken, ValueTask> f); Task ForEachAsync<T>(IEnumerable<T> all, dynamic how, Func<T, CancellationToken, ValueTask> f); void For(int a, int b, Action<int> f); }
class Channel { Channel<T> CreateUnbounded<T>(dynamic how = null); Channel<T> CreateBounded<T>(dynamic how); } class Channel<T> { ChannelReader<T> Reader; ChannelWriter<T> Writer; } class ChannelWriter<T> { bool TryWrite(T a); } class ChannelReader<T> { bool TryRead(out T a); extern ValueTask<T> ReadAsync; extern IAsyncEnumerable<T> ReadAllAsync; }

class TextWriter : IDisposable, IAsyncDisposable { TextWriter Null; string NewLine; extern void Write, WriteLine, Flush; extern Task WriteAsync, WriteLineAsync, FlushAsync; } class StringWriter : TextWriter { StringBuilder GetStringBuilder(); } class StreamWriter : TextWriter {}
class TextReader : IDisposable { extern string ReadLine, ReadToEnd; extern int Read, Peek; extern Task<string> ReadLineAsync, ReadToEndAsync; } class StringReader : TextReader {} class StreamReader : TextReader {}
class Stream : IDisposable, IAsyncDisposable { Stream Null; long Length, Position; extern int Read, ReadByte; extern void Write, WriteByte, Flush, CopyTo, Close; extern long Seek; extern Task<int> ReadAsync; extern Task WriteAsync, CopyToAsync, FlushAsync; } class MemoryStream : Stream { byte[] ToArray(); } class FileStream : Stream {}
class Path { char DirectorySeparatorChar; extern string Combine, Join, GetFileName, GetFileNameWithoutExtension, GetDirectoryName, GetExtension, GetFullPath, GetRelativePath, GetTempPath, GetTempFileName, ChangeExtension; }
class File { extern bool Exists; extern string ReadAllText; extern string[] ReadAllLines; extern byte[] ReadAllBytes; extern Task<string> ReadAllTextAsync; extern FileStream Open, OpenRead, OpenWrite, Create; extern StreamReader OpenText; extern StreamWriter CreateText; }
class Directory { extern bool Exists; extern string GetCurrentDirectory; extern string[] GetFiles, GetDirectories; extern IEnumerable<string> EnumerateFiles; } class FileSystemInfo { string Name, FullName, Extension; } class FileInfo : FileSystemInfo {} class DirectoryInfo : FileSystemInfo {}
class Regex { extern bool IsMatch; extern Match Match; extern IReadOnlyList<Match> Matches; extern string[] Split; extern string Escape, Replace; } class Group { string Value; bool Success; int Index, Length; } class Match : Group { GroupCollection Groups; } class GroupCollection : IEnumerable<Group> { Group this[dynamic key] { get; } }
${each("JsonSerializer JsonConvert", (name) => `class ${name} { T Deserialize<T>(params dynamic[] how); T DeserializeObject<T>(params dynamic[] how); Task<T> DeserializeAsync<T>(params dynamic[] how); extern string Serialize, SerializeObject; }`)}

interface IOptions<out T> { T Value; } interface IOptionsSnapshot<out T> : IOptions<T> { extern T Get; } interface IOptionsMonitor<out T> { T CurrentValue; extern T Get; } class Options { IOptions<T> Create<T>(T a); }
interface ILogger { extern void Log; extern bool IsEnabled; } interface ILogger<out T> : ILogger {} interface IServiceScope : IDisposable { IServiceProvider ServiceProvider; } class ServiceProvider : IServiceProvider, IDisposable {}
interface IServiceCollection {} class ServiceCollection : IServiceCollection {} class ObjectPool<T> { T Get(); }
interface IHost : IDisposable { IServiceProvider Services; } interface IApplicationBuilder { IServiceProvider ApplicationServices; } interface IEndpointRouteBuilder { IServiceProvider ServiceProvider; } interface IEndpointConventionBuilder {}
class WebApplication : IHost, IApplicationBuilder, IEndpointRouteBuilder, IAsyncDisposable { static extern WebApplicationBuilder CreateBuilder, CreateSlimBuilder, CreateEmptyBuilder; static extern WebApplication Create; ILogger Logger; }
interface IHostApplicationBuilder { IServiceCollection Services; } class WebApplicationBuilder : IHostApplicationBuilder { WebApplication Build(); } class RouteGroupBuilder : IEndpointRouteBuilder, IEndpointConventionBuilder {}
class DbSet<T> : IQueryable<T> { extern T Find; extern ValueTask<T> FindAsync; void Add(T a); void Remove(T a); void Update(T a); } class DbContext : IDisposable { DbSet<T> Set<T>(); }

class Assert { T IsType<T>(object o, bool exact = true); T IsAssignableFrom<T>(object o); T Single<T>(IEnumerable<T> all, Predicate<T> f = null); void All<T>(IEnumerable<T> all, Action<T> f); void Collection<T>(IEnumerable<T> all, params Action<T>[] checks); void Contains<T>(IEnumerable<T> all, Predicate<T> f); void DoesNotContain<T>(IEnumerable<T> all, Predicate<T> f);
  ${each("Throws ThrowsAny ThrowsException ThrowsExactly Catch", (name) => `T ${name}<T>(params Action[] f); T ${name}<T>(Func<object> f, params dynamic[] why); Task<T> ${name}Async<T>(Func<Task> f, params dynamic[] why);`)} }
class Should { T Throw<T>(Action f); Task<T> ThrowAsync<T>(Func<Task> f); }
class Mock { T Of<T>(dynamic how = null); Mock<T> Get<T>(T a); } class It { T IsAny<T>(); T Is<T>(Func<T, bool> f); } class Arg { T Any<T>(); T Is<T>(Func<T, bool> f); T Is<T>(T a); T Do<T>(Action<T> f); } class Substitute { T For<T>(params dynamic[] args); }
class Mock<T> : Mock { T Object; ${each("Setup SetupGet SetupSet SetupSequence SetupProperty Verify VerifyGet VerifySet", (name) => `dynamic ${name}(Action<T> f, params dynamic[] how); dynamic ${name}<R>(Func<T, R> f, params dynamic[] how);`)} }

static class Extensions {
${linq("IEnumerable", (types) => `Func<${types}>`)}
${linq("IQueryable", (types) => `Expression<Func<${types}>>`)}
${each(PICKS, (name) => `T ${name}<T>(this IEnumerable<T> s, ${TEST} = null); T ${name}<T>(this IEnumerable<T> s, ${TEST}, T other); Task<T> ${name}Async<T>(this IQueryable<T> s, ${TEST}, dynamic token = null); Task<T> ${name}Async<T>(this IQueryable<T> s, CancellationToken token = default);`)}
${each("Any All", (name) => `bool ${name}<T>(this IEnumerable<T> s, ${TEST} = null); Task<bool> ${name}Async<T>(this IQueryable<T> s, ${TEST} = null, dynamic token = null);`)}
${each("Sum Min Max Average", (name) => `T ${name}<T>(this IEnumerable<T> s); R ${name}<T, R>(this IEnumerable<T> s, Func<T, R> f);`)}
${each("MinBy MaxBy", (name) => `T ${name}<T, K>(this IEnumerable<T> s, Func<T, K> f);`)} ${each("ElementAt ElementAtOrDefault", (name) => `T ${name}<T>(this IEnumerable<T> s, dynamic at);`)}
${each("List HashSet ImmutableArray ImmutableList ImmutableHashSet FrozenSet Array", (name) => `${name}<T> To${name}<T>(this IEnumerable<T> s, dynamic by = null); Task<${name}<T>> To${name}Async<T>(this IQueryable<T> s, dynamic token = null);`)}
${each("Dictionary ImmutableDictionary FrozenDictionary", (name) => `${name}<K, T> To${name}<T, K>(this IEnumerable<T> s, Func<T, K> f, IEqualityComparer<K> by = null); ${name}<K, V> To${name}<T, K, V>(this IEnumerable<T> s, Func<T, K> f, Func<T, V> g, dynamic by = null); ${name}<K, V> To${name}<K, V>(this IEnumerable<KeyValuePair<K, V>> s);`)}
ILookup<K, T> ToLookup<T, K>(this IEnumerable<T> s, Func<T, K> f, IEqualityComparer<K> by = null); ILookup<K, V> ToLookup<T, K, V>(this IEnumerable<T> s, Func<T, K> f, Func<T, V> g, dynamic by = null);
int Count<T>(this IEnumerable<T> s, ${TEST} = null); Task<int> CountAsync<T>(this IQueryable<T> s, ${TEST} = null, dynamic token = null); bool Contains<T>(this IEnumerable<T> s, T a, dynamic by = null); bool SequenceEqual<T>(this IEnumerable<T> s, IEnumerable<T> other, dynamic by = null);
T Aggregate<T>(this IEnumerable<T> s, Func<T, T, T> f); A Aggregate<T, A>(this IEnumerable<T> s, A seed, Func<A, T, A> f); R Aggregate<T, A, R>(this IEnumerable<T> s, A seed, Func<A, T, A> f, Func<A, R> g);
IEnumerable<(T First, U Second)> Zip<T, U>(this IEnumerable<T> s, IEnumerable<U> u); IEnumerable<R> Zip<T, U, R>(this IEnumerable<T> s, IEnumerable<U> u, Func<T, U, R> f); IEnumerable<T[]> Chunk<T>(this IEnumerable<T> s, int size); IEnumerable<(int Index, T Item)> Index<T>(this IEnumerable<T> s);
IEnumerable<T> AsEnumerable<T>(this IEnumerable<T> s); IEnumerable<T> AsParallel<T>(this IEnumerable<T> s); IQueryable<T> AsQueryable<T>(this IEnumerable<T> s); ReadOnlyCollection<T> AsReadOnly<T>(this IList<T> s); V GetValueOrDefault<K, V>(this IReadOnlyDictionary<K, V> d, K key, V other = default);
${each("AsNoTracking AsTracking AsSplitQuery IgnoreQueryFilters", (name) => `IQueryable<T> ${name}<T>(this IQueryable<T> s);`)} IIncludableQueryable<T, P> Include<T, P>(this IQueryable<T> s, Func<T, P> f);
IIncludableQueryable<T, N> ThenInclude<T, P, N>(this IIncludableQueryable<T, IEnumerable<P>> s, Func<P, N> f); IIncludableQueryable<T, N> ThenInclude<T, P, N>(this IIncludableQueryable<T, P> s, Func<P, N> f);
${each("WithCancellation ConfigureAwait", (name) => `IAsyncEnumerable<T> ${name}<T>(this IAsyncEnumerable<T> s, dynamic how);`)}
Span<T> AsSpan<T>(this T[] a, params dynamic[] part); ReadOnlySpan<char> AsSpan(this string s, params dynamic[] part); Memory<T> AsMemory<T>(this T[] a, params dynamic[] part); ReadOnlyMemory<char> AsMemory(this string s, params dynamic[] part);
${each("Trim TrimStart TrimEnd", (name) => `ReadOnlySpan<char> ${name}(this ReadOnlySpan<char> s, params dynamic[] what);`)} int IndexOf<T>(this ReadOnlySpan<T> s, params dynamic[] what);
TypeInfo GetTypeInfo(this Type t); T GetCustomAttribute<T>(this ICustomAttributeProvider p, bool inherit = true); IEnumerable<T> GetCustomAttributes<T>(this ICustomAttributeProvider p, bool inherit = true); IEnumerable<PropertyInfo> GetRuntimeProperties(this Type t);
${each("GetService GetRequiredService GetKeyedService GetRequiredKeyedService", (name) => `T ${name}<T>(this IServiceProvider p, dynamic key = null);`)} IEnumerable<T> GetServices<T>(this IServiceProvider p); IServiceScope CreateScope(this IServiceProvider p); ServiceProvider BuildServiceProvider(this IServiceCollection s, dynamic how = null);
${each("AddSingleton AddScoped AddTransient TryAddSingleton TryAddScoped TryAddTransient", (name) => `IServiceCollection ${name}<T>(this IServiceCollection s, Func<IServiceProvider, T> f = null); IServiceCollection ${name}<T>(this IServiceCollection s, T a); IServiceCollection ${name}<T, U>(this IServiceCollection s, Func<IServiceProvider, U> f = null);`)}
IServiceCollection Configure<T>(this IServiceCollection s, Action<T> f); T Get<T>(this IConfiguration c); T GetValue<T>(this IConfiguration c, params dynamic[] key); Task<T> ReadFromJsonAsync<T>(this HttpContent c, params dynamic[] how); Task<T> GetFromJsonAsync<T>(this HttpClient c, params dynamic[] how);
RouteGroupBuilder MapGroup(this IEndpointRouteBuilder b, dynamic prefix); RouteGroupBuilder AddEndpointFilter<F>(this RouteGroupBuilder b);
T Received<T>(this T a, dynamic times = null); T DidNotReceive<T>(this T a); T ShouldBeOfType<T>(this object o); T ShouldBeAssignableTo<T>(this object o); T ShouldNotBeNull<T>(this T a); T ShouldHaveSingleItem<T>(this IEnumerable<T> s);
}
interface IIncludableQueryable<out T, out P> : IQueryable<T> {}
`;

export const prelude = { path: `${PRELUDE_FOLDER}dotnet.cs`, text };
