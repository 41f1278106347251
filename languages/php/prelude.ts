/** The parts of PHP's library that hand on the types of the project. */
import { PRELUDE_FOLDER } from "../facts/model.ts";
import { ARRAY, CLASS_NAME } from "./vocabulary.ts";

/** A stub for each of some names, which stand where `NAME` does. */
export const alike = (names: string, stub: string): string =>
  names
    .trim()
    .split(/\s+/)
    .map((name) => stub.replaceAll("NAME", name))
    .join("\n");

const text = (): string => `<?php
/** @template K @template V */ class ${ARRAY} {}
/** @template T */ class ${CLASS_NAME} {}
class stdClass { function __call() {} }
/** @template K @template V */ interface Traversable {}
/** @template K @template V @extends Traversable<K, V> */
interface Iterator extends Traversable { /** @return V */ function current(); /** @return K */ function key(); }
/** @template K @template V @extends Traversable<K, V> */
interface IteratorAggregate extends Traversable { /** @return Traversable<K, V> */ function getIterator(); }
/** @template K @template V */ interface ArrayAccess { /** @return V */ function offsetGet($key); }
${alike(
  "Generator OuterIterator RecursiveIterator SeekableIterator",
  "/** @template K @template V @extends Iterator<K, V> */ interface NAME extends Iterator {}",
)}
${alike(
  "ArrayIterator ArrayObject IteratorIterator FilterIterator CallbackFilterIterator LimitIterator WeakMap",
  `/** @template K @template V @implements Iterator<K, V> @implements ArrayAccess<K, V> */
  class NAME implements Iterator, ArrayAccess { /** @param iterable<K, V> $items */ function __construct($items) {} }`,
)}
${alike(
  "SplDoublyLinkedList SplQueue SplStack SplFixedArray SplHeap SplMinHeap SplMaxHeap",
  `/** @template V @implements Iterator<int, V> @implements ArrayAccess<int, V> */
  class NAME implements Iterator, ArrayAccess { ${alike("pop shift top bottom dequeue extract", "/** @return V */ function NAME() {}")} }`,
)}
/** @template P @template V @implements Iterator<int, V> */
class SplPriorityQueue implements Iterator { ${alike("top extract", "/** @return V */ function NAME() {}")} }
/** @template O @template V @implements Iterator<int, O> @implements ArrayAccess<O, V> */
class SplObjectStorage implements Iterator, ArrayAccess {}
/** @template T */ class WeakReference {
  /** @template O @param O $object @return WeakReference<O> */ static function create($object) {}
  /** @return T */ function get() {}
}
/** @template T */ class ReflectionClass {
  /** @param class-string<T> $class */ function __construct($class) {}
  ${alike("newInstance newInstanceArgs newInstanceWithoutConstructor", "/** @return T */ function NAME() {}")}
}
class Closure { ${alike("fromCallable bind", "/** @template F @param F $f @return F */ static function NAME($f) {}")} }
interface UnitEnum { /** @return static[] */ static function cases(); }
interface BackedEnum extends UnitEnum { static function from($value): static; static function tryFrom($value): static; }
${alike(
  "reset end current next prev array_pop array_shift array_first array_last",
  "/** @template V @param iterable<V> $items @return V */ function NAME($items) {}",
)}
${alike(
  `array_values array_slice array_splice array_reverse array_unique array_diff array_diff_key array_intersect
   array_intersect_key array_udiff array_pad iterator_to_array`,
  "/** @template V @param iterable<V> $items @return V[] */ function NAME($items) {}",
)}
${alike(
  "array_merge array_replace",
  "/** @template V @template W @param V[] $a @param W[] $b @return array<V|W> */ function NAME($a, $b) {}",
)}
${alike(
  "array_filter usort uasort array_walk array_any array_all",
  "/** @template V @param V[] $items @param callable(V, V): bool $f @return V[] */ function NAME($items, $f) {}",
)}
/** @template V @param V[] $items @param callable(V): bool $f @return V */ function array_find($items, $f) {}
/** @template V @template R @param callable(V): R $f @param V[] $items @return R[] */ function array_map($f, $items) {}
/** @template V @template R @param V[] $items @param callable(R, V): R $f @param R $first @return R */
function array_reduce($items, $f, $first) {}
/** @template V @param V[] $items @return V[][] */ function array_chunk($items) {}
/** @template V @param V[] $items @return V[] */ function array_combine($keys, $items) {}
/** @template T @param T $object @return class-string<T> */ function get_class($object) {}
${alike(
  "call_user_func call_user_func_array",
  "/** @template R @param callable(): R $f @return R */ function NAME($f) {}",
)}
`;

export const prelude = { path: `${PRELUDE_FOLDER}prelude.php`, text: text() };
