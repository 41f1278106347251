import { PRELUDE_FOLDER } from "../facts/model.ts";

const each = (names: string, declare: (name: string) => string): string => names.split(" ").map(declare).join("\n");

/** The standard library of C++, as far as it carries the project's types or decides between overloads. */
const text = `
namespace std {
template <class A, class B> struct pair { template <class X, class Y> pair(pair<X, Y>); A first; B second; };
template <class A, class B, class C, class D, class E> struct tuple {};
template <class T> struct __pointer { typedef T element_type; T& operator*(); T* operator->(); T& operator[](size_t); };
template <class T> struct __iterator : __pointer<T> { __iterator<T> base(); };
template <class T> struct __container {
  typedef T value_type; typedef T& reference; typedef const T& const_reference; typedef size_t size_type;
  ${each("iterator reverse_iterator", (name) => `typedef __iterator<T> ${name}; typedef const __iterator<T> const_${name};`)}
  ${each("begin end cbegin cend rbegin rend crbegin crend erase", (name) => `__iterator<T> ${name}();`)}
  ${each("size length count capacity", (name) => `size_t ${name}();`)}
  bool empty();
};
template <class T> struct __sequence : __container<T> {
  ${each("front back top at emplace_back emplace_front", (name) => `T& ${name}();`)}
  T& operator[](size_t); T* data(); __iterator<T> insert(); __iterator<T> emplace();
};
${each("vector deque list forward_list array span initializer_list queue stack priority_queue", (name) => `template <class T> struct ${name} : __sequence<T> {};`)}
template <class T> struct __set : __container<T> {
  ${each("find lower_bound upper_bound", (name) => `__iterator<T> ${name}();`)}
  ${each("insert emplace try_emplace insert_or_assign", (name) => `pair<__iterator<T>, bool> ${name}();`)}
  pair<__iterator<T>, __iterator<T>> equal_range();
};
${each("set multiset unordered_set unordered_multiset", (name) => `template <class T> struct ${name} : __set<T> {};`)}
template <class K, class V> struct __map : __set<pair<K, V>> {
  typedef K key_type; typedef V mapped_type; template <class X> V& operator[](X); V& at();
};
${each("map multimap unordered_map unordered_multimap", (name) => `template <class K, class V> struct ${name} : __map<K, V> {};`)}
template <class C> struct __text : __sequence<C> {
  const C* c_str();
  ${each("find rfind find_first_of find_last_of find_first_not_of find_last_not_of", (name) => `size_t ${name}();`)}
};
template <class C> struct basic_string_view : __text<C> { basic_string_view(const C*); basic_string_view<C> substr(); };
template <class C> struct basic_string : __text<C> {
  basic_string(const C*); operator basic_string_view<C>();
  ${each("substr append assign replace", (name) => `basic_string<C> ${name}();`)}
};
typedef basic_string<char> string; typedef basic_string<wchar_t> wstring;
typedef basic_string_view<char> string_view; typedef basic_string_view<wchar_t> wstring_view;
string to_string();
struct ostream {}; struct istream {};
struct iostream : istream, ostream {};
struct ostringstream : ostream { string str(); }; struct ofstream : ostream {};
struct istringstream : istream { string str(); }; struct ifstream : istream {};
struct stringstream : iostream { string str(); }; struct fstream : iostream {};
ostream cout, cerr, clog; istream cin;
template <class T> struct unique_ptr : __pointer<T> { unique_ptr(nullptr_t); T* get(); T* release(); };
template <class T> struct auto_ptr : unique_ptr<T> {};
template <class T> struct shared_ptr : __pointer<T> { shared_ptr(nullptr_t); shared_ptr(unique_ptr<T>); T* get(); };
template <class T> struct weak_ptr { weak_ptr(shared_ptr<T>); shared_ptr<T> lock(); };
template <class T> struct enable_shared_from_this { shared_ptr<T> shared_from_this(); weak_ptr<T> weak_from_this(); };
template <class T> struct optional : __pointer<T> { optional(T); T& value(); T value_or(); T& emplace(); };
template <class T, class E> struct expected : optional<T> { E& error(); };
template <class T> struct atomic { T load(); T exchange(); operator T(); };
template <class T> struct reference_wrapper { T& get(); operator T&(); };
${each("future shared_future", (name) => `template <class T> struct ${name} { T& get(); };`)}
template <class F> struct function : F { template <class G> function(G); };
template <class T> unique_ptr<T> make_unique();
template <class T> optional<T> make_optional(T);
${each("make_shared static_pointer_cast dynamic_pointer_cast const_pointer_cast", (name) => `template <class T> shared_ptr<T> ${name}();`)}
template <class A, class B> pair<A, B> make_pair(A, B);
${each("move forward exchange next prev find find_if lower_bound upper_bound min_element max_element", (name) => `template <class T> T ${name}(T);`)}
${each("ref cref", (name) => `template <class T> reference_wrapper<T> ${name}(T);`)}
${each("min max clamp as_const", (name) => `template <class T> T& ${name}(T);`)}
${each("begin end", (name) => `template <class T> __iterator<T> ${name}(__container<T>);`)}
template <class T> T* addressof(T);
${each("get any_cast declval", (name) => `template <class T> T& ${name}();`)}
template <class T> T* get_if();
}
`;

export const prelude = { path: `${PRELUDE_FOLDER}std.cpp`, text };
