/** The keywords, and what the spelling of any other word says of it. */

const setOf = (words: string): ReadonlySet<string> => new Set(words.split(" "));

export const PRIMITIVES = setOf("void char short int long float double signed unsigned bool _Bool wchar_t auto");

export const TAGS = setOf("struct union enum class");

export const TYPE_OPERATORS = setOf("decltype typeof __typeof __typeof__");

/** What may stand in a declaration without being its type or its name. */
export const SPECIFIERS = setOf(
  "const volatile restrict static extern inline register typedef mutable virtual explicit friend constexpr consteval " +
    "constinit thread_local typename",
);

export const ACCESS = setOf("public protected private");

/** Keywords that a parenthesis or a name may follow, and that neither call nor declare anything. */
export const CONTROL = setOf(
  "if else for while do switch case default return goto break continue sizeof alignof _Alignof __alignof__ new delete " +
    "throw try catch co_await co_return co_yield using namespace template static_assert _Static_assert _Generic asm " +
    "__asm __asm__ noexcept requires concept override final and or not xor defined typeid __try __except __finally",
);

/** Extensions that say nothing of names or types, and that the grammars take in only some places. */
export const NOISE = setOf(
  "__attribute__ __attribute __declspec alignas _Alignas _Pragma __pragma __extension__ __restrict __restrict__ " +
    "__inline __inline__ __forceinline __cdecl __stdcall __fastcall __thread _Thread_local _Noreturn _Complex " +
    "_Nullable _Nonnull _Atomic",
);

export const NOISE_WITH_ARGUMENTS = /attribute|declspec|lignas|ragma/;

const KEYWORDS = new Set([...PRIMITIVES, ...TAGS, ...TYPE_OPERATORS, ...SPECIFIERS, ...ACCESS, ...CONTROL, ...NOISE]);

export function isWord(text: string): boolean {
  if (text === "") return false;
  const first = text.charCodeAt(0);
  const isLetter = ((first | 32) >= 97 && (first | 32) <= 122) || first === 0x5f || first === 0x24 || first >= 0xc0;
  if (!isLetter) return false;
  const last = text.charCodeAt(text.length - 1);
  return last !== 0x22 && last !== 0x27;
}

export const isName = (text: string): boolean => isWord(text) && !KEYWORDS.has(text);

export const isString = (text: string): boolean => text !== "" && text.charCodeAt(text.length - 1) === 0x22;

/** How surely a word is a macro. Where a declaration has more words than it can, the surest are left out. */
export const Macro = { No: 0, Perhaps: 1, Likely: 2, Attribute: 3 } as const;

const ATTRIBUTE_WORDS =
  "API|EXPORTS?|IMPORT|EXTERN|DLL|DECL|DECLSPEC|PUBLIC|INLINE|NOINLINE|STATIC|CALL|ATTR|ATTRIBUTE|UNUSED|DEPRECATED|" +
  "NODISCARD|NORETURN|NOEXCEPT|OVERRIDE|FINAL|CONSTEXPR\\d*|PACKED|ALIGNED|RESTRICT|GUARDED|NAMESPACE";
const ATTRIBUTE = new RegExp(`(^|_)(${ATTRIBUTE_WORDS})(_|$)|^\\w*(API|APIENTRY|EXPORT|EXTERN)$|^(FAR|CONST|IN|OUT)$`);
const LOWER_CASE_ATTRIBUTE = /^_[A-Z]\w*_$|^__(?![us]\d|[lb]e\d|\w+_t$)|_(unused|inline|packed|aligned|deprecated)$/;

export function macroLikeness(word: string): number {
  if (/^[a-z][^A-Z]*$/.test(word)) return LOWER_CASE_ATTRIBUTE.test(word) ? Macro.Likely : Macro.No;
  if (ATTRIBUTE.test(word)) return Macro.Attribute;
  if (LOWER_CASE_ATTRIBUTE.test(word)) return word.endsWith("_") ? Macro.Attribute : Macro.Likely;
  if (/^[A-Z\d_]{2,}$/.test(word)) return word.includes("_") ? Macro.Likely : Macro.Perhaps;
  return /^[A-Z]\w*_[A-Z]{3,}$/.test(word) ? Macro.Perhaps : Macro.No;
}

/** Stands for the type and the name of something that a macro defines. */
export const STAND_IN = "$";
