/**
 * The part of the standard library that carries a project's types: containers, wrappers, iterators and callbacks.
 * It is one flat module without references or lifetimes, and one type stands in for all that behave alike.
 */
import { PRELUDE_FOLDER } from "../facts/model.ts";

/** Methods that differ in name only. */
const each = (names: string, signature: string): string => names.replace(/\w+/g, (name) => `fn ${name}${signature};`);

/** Not an inherent function, so that a project's own `From` for the type can compete with it. */
const from = (type: string, signature: string = "<U>(value: U)"): string =>
  `impl${/<.*>/.exec(type)?.[0] ?? ""} From for ${type} { fn from${signature} -> Self; }`;

const pointer = (name: string, methods: string = "", derives: string = ""): string => `
${derives} struct ${name}<T>;
impl<T> Deref for ${name}<T> { type Target = T; }
impl<T> ${name}<T> { fn new(value: T) -> Self; ${methods} }
${from(`${name}<T>`, "(value: T)")}`;

const CLONE = "#[derive(Clone, Default)]";
const AS_REF = each("as_ref as_mut", "(self) -> T");
const shared = `${AS_REF} fn downgrade(this: Self) -> Weak<T>; fn clone(this: Self) -> Self;
  fn try_unwrap(this: Self) -> Result<T>; fn make_mut(this: Self) -> T; ${each("get_mut into_inner", "(this: Self) -> Option<T>")}
  ${each("as_ptr into_raw", "(this: Self) -> Pointer<T>")} fn from_raw(raw: Pointer<T>) -> Self; fn pin(value: T) -> Pin<Self>;`;

const collection = (name: string, methods: string): string => `
${CLONE} struct ${name}<T>;
impl<T> IntoIterator for ${name}<T> { type Item = T; }
impl<T> ${name}<T> {
  ${each("new with_capacity split_off", "() -> Self")} ${each("iter iter_mut drain", "(self) -> Iter<T>")}
  ${each("retain retain_mut", "(self, f: fn(T))")} fn from_iter<I: IntoIterator<Item = T>>(items: I) -> Self;
  ${methods}
}
${from(`${name}<T>`, "<I: IntoIterator<Item = T>>(items: I)")}`;

const range = (name: string): string => `
${CLONE} struct ${name}<T> { start: T, end: T }
impl<T> Iterator for ${name}<T> { type Item = T; }`;

const set = (name: string): string =>
  collection(
    name,
    `${each("get take first last pop_first pop_last", "(self) -> Option<T>")} ${each("union intersection difference range", "(self) -> Iter<T>")}`,
  );

const map = (name: string): string => `
${CLONE} struct ${name}<K, V>;
impl<K, V> IntoIterator for ${name}<K, V> { type Item = (K, V); type Output = V; }
impl<K, V> ${name}<K, V> {
  ${each("new with_capacity", "() -> Self")} ${each("get get_mut remove insert", "(self) -> Option<V>")}
  ${each("iter iter_mut drain range", "(self) -> Iter<(K, V)>")} ${each("keys into_keys", "(self) -> Iter<K>")}
  ${each("values values_mut into_values", "(self) -> Iter<V>")} fn entry(self) -> Entry<K, V>; fn retain(self, f: fn(K, V));
  ${each("get_key_value remove_entry first_key_value last_key_value pop_first pop_last", "(self) -> Option<(K, V)>")}
  ${each("from from_iter", "<I: IntoIterator<Item = (K, V)>>(items: I) -> Self")}
}`;

const unwrapping = `${each("unwrap expect unwrap_or_default unwrap_unchecked", "(self) -> T")} fn unwrap_or(self, default: T) -> T;
  ${each("as_ref as_mut cloned copied", "(self) -> Self")} ${each("iter iter_mut", "(self) -> Iter<T>")}
  fn map_or<U>(self, default: U, f: fn(T) -> U) -> U; fn inspect(self, f: fn(T)) -> Self;
  ${each("is_some_and is_none_or is_ok_and", "(self, f: fn(T)) -> bool")}`;

const text = `
trait Everything {
  ${each("clone to_owned borrow borrow_mut by_ref as_mut", "(self) -> Self")} fn to_string(self) -> String;
  fn into<T>(self) -> T; fn try_into<T>(self) -> Result<T>; fn parse<T>(self) -> Result<T>;
  ${each("downcast_ref downcast_mut", "<T>(self) -> Option<T>")} fn downcast<T>(self) -> Result<Box<T>>;
  ${each("context with_context wrap_err wrap_err_with", "(self) -> Result<Self::Item>")}
  fn then<T>(self, f: fn() -> T) -> Option<T>; fn then_some<T>(self, value: T) -> Option<T>;
  ${each("default from", "() -> Self")} ${each("try_from from_str", "() -> Result<Self>")}
}
trait Clone { fn clone(self) -> Self; }
trait Copy: Clone {}
trait Default { fn default() -> Self; }
trait From<T> { fn from(value: T) -> Self; }
trait TryFrom<T> { fn try_from(value: T) -> Result<Self>; }
trait Into<T> { fn into(self) -> T; }
trait AsRef<T> { fn as_ref(self) -> T; }
trait AsMut<T> { fn as_mut(self) -> T; }
trait Borrow<T> { fn borrow(self) -> T; }
trait Deref { fn deref(self) -> Self::Target; }
trait DerefMut: Deref { fn deref_mut(self) -> Self::Target; }
trait Future { fn poll(self: Pin<Self>) -> Poll<Self::Output>; }
trait PinProject { ${each("project project_ref", "(self) -> Self")} }

trait IntoIterator { fn into_iter(self) -> Iter<Self::Item>; }
trait Iterator: IntoIterator {
  ${each("next next_back nth last min max peek peek_mut", "(self) -> Option<Self::Item>")} fn into_iter(self) -> Self;
  ${each("rev skip take step_by chain cloned copied peekable fuse cycle by_ref", "(self) -> Iter<Self::Item>")}
  ${each("filter skip_while take_while inspect", "(self, f: fn(Self::Item)) -> Iter<Self::Item>")}
  ${each("find rfind next_if min_by_key max_by_key", "(self, f: fn(Self::Item)) -> Option<Self::Item>")}
  ${each("min_by max_by reduce", "(self, f: fn(Self::Item, Self::Item)) -> Option<Self::Item>")}
  ${each("any all for_each", "(self, f: fn(Self::Item)) -> bool")} ${each("position rposition", "(self, f: fn(Self::Item)) -> Option<usize>")}
  ${each("filter_map map_while", "<B>(self, f: fn(Self::Item) -> Option<B>) -> Iter<B>")}
  fn map<B>(self, f: fn(Self::Item) -> B) -> Iter<B>; fn flat_map<B>(self, f: fn(Self::Item) -> B) -> Iter<B::Item>;
  fn flatten(self) -> Iter<Self::Item::Item>; fn find_map<B>(self, f: fn(Self::Item) -> Option<B>) -> Option<B>;
  fn enumerate(self) -> Iter<(usize, Self::Item)>; fn zip<U>(self, other: U) -> Iter<(Self::Item, U::Item)>;
  fn fold<B>(self, first: B, f: fn(B, Self::Item) -> B) -> B; fn try_fold<B, R>(self, first: B, f: fn(B, Self::Item) -> R) -> R;
  fn try_for_each<R>(self, f: fn(Self::Item) -> R) -> R; fn collect<B>(self) -> Collected<B, Self::Item>;
  fn partition(self, f: fn(Self::Item)) -> (Vec<Self::Item>, Vec<Self::Item>); ${each("sum product", "<S>(self) -> S")}
}
trait DoubleEndedIterator: Iterator {}
trait ExactSizeIterator: Iterator {}
struct Collected<B, T>;
${CLONE} struct Iter<T>;
impl<T> Iterator for Iter<T> { type Item = T; }
type MapPairs<K, V> = Iter<(K, V)>; type MapKeys<K, V> = Iter<K>; type MapValues<K, V> = Iter<V>;
type SliceParts<T> = Iter<Slice<T>>; type SameItems<I> = Iter<I::Item>; type NumberedItems<I> = Iter<(usize, I::Item)>;
type PairedItems<A, B> = Iter<(A::Item, B::Item)>; type InnerItems<I> = Iter<I::Item::Item>;
type GivenItems<I, U> = Iter<U::Item>; type MappedItems<I, F> = Iter<F::Output>;
${["Range", "RangeFrom", "RangeInclusive"].map(range).join("")}
${each("iter_once iter_repeat", "<T>(value: T) -> Iter<T>")}
fn iter_from_fn<T>(f: fn() -> Option<T>) -> Iter<T>; fn iter_repeat_with<T>(f: fn() -> T) -> Iter<T>;
fn iter_successors<T>(first: Option<T>, f: fn(T)) -> Iter<T>;
${each("mem_take mem_replace hint_black_box", "<T>(value: T) -> T")} ${each("cmp_min cmp_max", "<T>(a: T, b: T) -> T")}
fn ptr_read<T>(from: Pointer<T>) -> T;

${CLONE} enum Option<T> { Some(T), None }
use Option::Some; use Option::None;
impl<T> IntoIterator for Option<T> { type Item = T; }
impl<T> Option<T> {
  ${unwrapping} ${each("take replace or xor or_else", "(self) -> Self")} ${each("filter take_if", "(self, f: fn(T)) -> Self")}
  ${each("unwrap_or_else get_or_insert_with", "(self, f: fn() -> T) -> T")} ${each("insert get_or_insert", "(self, value: T) -> T")}
  fn map<U>(self, f: fn(T) -> U) -> Option<U>; fn and_then<U>(self, f: fn(T) -> Option<U>) -> Option<U>;
  fn map_or_else<U>(self, default: fn() -> U, f: fn(T) -> U) -> U; fn and<U>(self, other: U) -> U;
  fn ok_or<E>(self, error: E) -> Result<T, E>; fn ok_or_else<E>(self, f: fn() -> E) -> Result<T, E>;
  ${each("as_deref as_deref_mut", "(self) -> Option<T::Target>")} fn flatten(self) -> T; fn as_pin_mut(self) -> Option<Pin<T>>;
  fn zip<U>(self, other: Option<U>) -> Option<(T, U)>; fn transpose(self) -> Result<Option<T::Item>>;
}
${CLONE} enum Result<T, E> { Ok(T), Err(E) }
use Result::Ok; use Result::Err;
type FormatResult = Result<(), ()>;
impl<T, E> IntoIterator for Result<T, E> { type Item = T; }
impl<T, E> Result<T, E> {
  ${unwrapping} fn ok(self) -> Option<T>; fn err(self) -> Option<E>; ${each("unwrap_err expect_err", "(self) -> E")}
  fn map<U>(self, f: fn(T) -> U) -> Result<U, E>; fn map_err<F>(self, f: fn(E) -> F) -> Result<T, F>;
  fn and_then<U>(self, f: fn(T) -> Result<U>) -> Result<U, E>; fn or_else<F>(self, f: fn(E) -> Result<T, F>) -> Result<T, F>;
  fn unwrap_or_else(self, f: fn(E) -> T) -> T; fn map_or_else<U>(self, default: fn(E) -> U, f: fn(T) -> U) -> U;
  ${each("inspect_err is_err_and", "(self, f: fn(E)) -> Self")} fn or(self) -> Result<T>; fn and<U>(self, other: U) -> U;
  fn as_deref(self) -> Result<T::Target, E>; fn transpose(self) -> Option<Result<T::Item, E>>;
}
enum Poll<T> { Ready(T), Pending }
impl<T> Poll<T> { fn map<U>(self, f: fn(T) -> U) -> Poll<U>; fn map_err(self) -> Self; }
struct Async<T>;
impl<T> Future for Async<T> { type Output = T; }

${pointer("Box", `${AS_REF} fn pin(value: T) -> Pin<Self>; fn leak(this: Self) -> T; fn into_raw(this: Self) -> Pointer<T>; fn from_raw(raw: Pointer<T>) -> Self;`, CLONE)}
${pointer("Rc", shared, CLONE)} ${pointer("Arc", shared, CLONE)}
${pointer("Guard")} ${pointer("ManuallyDrop", each("into_inner take", "(this: Self) -> T"))} ${pointer("AssertUnwindSafe")}
${pointer("Pin", `fn new_unchecked(value: T) -> Self; ${each("as_ref as_mut", "(self) -> Self")} ${each("get_ref get_mut get_unchecked_mut", "(self) -> T")} fn into_inner(this: Self) -> T;`)}
${pointer("Pointer", `${each("as_ref as_mut", "(self) -> Option<T>")} fn read(self) -> T; ${each("add sub offset cast_mut cast_const", "(self) -> Self")} fn cast<U>(self) -> Pointer<U>;`)}
${CLONE} enum Cow<T> { Borrowed(T), Owned(T) }
impl<T> Deref for Cow<T> { type Target = T; }
impl<T> Cow<T> { ${each("into_owned to_mut as_ref", "(self) -> T")} }
struct Lazy<T>;
impl<T> Deref for Lazy<T> { type Target = T; }
${CLONE} struct Weak<T>;
impl<T> Weak<T> { fn upgrade(self) -> Option<Arc<T>>; }
${CLONE} struct NonNull<T>;
impl<T> NonNull<T> {
  ${AS_REF} fn as_ptr(self) -> Pointer<T>; fn cast<U>(self) -> NonNull<U>; fn from(value: T) -> Self;
  fn new(raw: Pointer<T>) -> Option<Self>; fn new_unchecked(raw: Pointer<T>) -> Self;
}
struct Cell<T>;
impl<T> Cell<T> { fn new(value: T) -> Self; ${each("get get_mut take replace into_inner", "(self) -> T")} }
struct UnsafeCell<T>;
impl<T> UnsafeCell<T> { fn new(value: T) -> Self; fn get(self) -> Pointer<T>; ${each("get_mut into_inner", "(self) -> T")} }
struct RefCell<T>;
impl<T> RefCell<T> {
  fn new(value: T) -> Self; ${each("borrow borrow_mut", "(self) -> Guard<T>")} ${each("get_mut take replace into_inner", "(self) -> T")}
  ${each("try_borrow try_borrow_mut", "(self) -> Result<Guard<T>>")}
}
struct OnceCell<T>;
impl<T> OnceCell<T> { ${each("get get_mut take", "(self) -> Option<T>")} fn get_or_init(self, f: fn() -> T) -> T; fn get_or_try_init(self) -> Result<T>; }
struct PoisoningLock<T>;
impl<T> PoisoningLock<T> {
  fn new(value: T) -> Self; ${each("lock try_lock read try_read write try_write", "(self) -> Result<Guard<T>>")}
  ${each("get_mut into_inner", "(self) -> Result<T>")}
}
struct Lock<T>;
impl<T> Lock<T> {
  fn new(value: T) -> Self; ${each("lock read write blocking_lock lock_owned", "(self) -> Guard<T>")}
  ${each("try_lock try_read try_write", "(self) -> Option<Guard<T>>")} ${each("get_mut into_inner", "(self) -> T")}
}
struct MaybeUninit<T>;
impl<T> MaybeUninit<T> { ${each("assume_init assume_init_ref assume_init_mut assume_init_read", "(self) -> T")} }
struct LocalKey<T>;
impl<T> LocalKey<T> { fn with<R>(self, f: fn(T) -> R) -> R; fn try_with<R>(self, f: fn(T) -> R) -> Result<R>; }
impl<T> LocalKey<RefCell<T>> { ${each("with_borrow with_borrow_mut", "<R>(self, f: fn(T) -> R) -> R")} }
struct JoinHandle<T>;
impl<T> JoinHandle<T> { fn join(self) -> Result<T>; }
fn thread_spawn<T>(f: fn() -> T) -> JoinHandle<T>; fn panic_catch_unwind<T>(f: fn() -> T) -> Result<T>;
struct Receiver<T>;
impl<T> IntoIterator for Receiver<T> { type Item = T; }
impl<T> Receiver<T> { ${each("recv try_recv recv_timeout", "(self) -> Result<T>")} ${each("iter try_iter", "(self) -> Iter<T>")} }
${each("mpsc_channel mpsc_sync_channel", "<T>() -> (Sender<T>, Receiver<T>)")}

${CLONE} struct String;
${from("String")}
impl Deref for String { type Target = str; }
impl String { ${each("new with_capacity", "() -> Self")} ${each("as_str trim", "(self) -> str")} }
${CLONE} struct PathBuf;
${from("PathBuf")}
impl Deref for PathBuf { type Target = Path; }
impl PathBuf { fn new() -> Self; fn join(self) -> Self; fn as_path(self) -> Path; }

${CLONE} struct Slice<T>;
impl<T> IntoIterator for Slice<T> { type Item = T; type Output = T; }
impl<T> Slice<T> {
  ${each("iter iter_mut", "(self) -> Iter<T>")} ${each("get get_mut first first_mut last last_mut", "(self) -> Option<T>")}
  ${each("get_unchecked get_unchecked_mut", "(self) -> T")} ${each("to_vec to_owned into_vec", "(self) -> Vec<T>")}
  ${each("chunks chunks_mut chunks_exact windows split", "(self) -> Iter<Self>")} ${each("split_at split_at_mut", "(self) -> (Self, Self)")}
  ${each("split_first split_last split_first_mut split_last_mut", "(self) -> Option<(T, Self)>")} ${each("as_ref as_mut as_slice", "(self) -> Self")}
  ${each("sort_by sort_unstable_by", "(self, f: fn(T, T))")} fn binary_search_by_key(self, key: T, f: fn(T));
  ${each("sort_by_key sort_unstable_by_key sort_by_cached_key binary_search_by partition_point", "(self, f: fn(T))")}
  fn map<U>(self, f: fn(T) -> U) -> Slice<U>;
}
${collection("Vec", `fn pop(self) -> Option<T>; ${each("remove swap_remove", "(self) -> T")} ${each("as_slice as_mut_slice", "(self) -> Slice<T>")} fn into_boxed_slice(self) -> Box<Slice<T>>; fn dedup_by(self, f: fn(T, T)); fn dedup_by_key(self, f: fn(T));`)}
impl<T> Deref for Vec<T> { type Target = Slice<T>; }
${["VecDeque", "LinkedList"].map((name) => collection(name, each("pop_front pop_back front front_mut back back_mut get get_mut remove", "(self) -> Option<T>"))).join("")}
impl<T> Index for VecDeque<T> { type Output = T; }
${collection("BinaryHeap", `${each("pop peek peek_mut", "(self) -> Option<T>")} ${each("into_vec into_sorted_vec", "(self) -> Vec<T>")}`)}
struct Reverse<T>(T);
${set("HashSet")} ${set("BTreeSet")} ${map("HashMap")} ${map("BTreeMap")}
enum Entry<K, V> { Occupied(Entry<K, V>), Vacant(Entry<K, V>) }
impl<K, V> Entry<K, V> {
  ${each("or_default get get_mut into_mut remove", "(self) -> V")} ${each("or_insert insert", "(self, value: V) -> V")}
  fn or_insert_with(self, f: fn() -> V) -> V; fn and_modify(self, f: fn(V)) -> Self; fn key(self) -> K;
}
`;

export const PRELUDE = { path: `${PRELUDE_FOLDER}std.rs`, text };
