/** Mockito and AssertJ, as far as they hand back the project's types. */
import type { Framework } from "../../evaluator/framework.ts";
import { each } from "./stubs.ts";

const STUBBERS = "doReturn doThrow doAnswer doNothing doCallRealMethod";
const BDD_STUBBERS = "willReturn willThrow willAnswer willDoNothing willCallRealMethod";

const MOCKITO = `
class ArgumentMatchers {
  static <T> T any(Class<T>... type); static <T> T isA(Class<T> type); static <T> T nullable(Class<T> type);
  ${each("eq same refEq", "static <T> T #(T value, String... ignored);")}
  ${each("argThat assertArg isNull isNotNull notNull", "static <T> T #(Object... how);")}
  ${each("anyString contains matches startsWith endsWith", "static String #(Object... text);")}
  static int anyInt(); static long anyLong(); static double anyDouble(); static float anyFloat(); static boolean anyBoolean();
  static <T> List<T> anyList(); static <T> Set<T> anySet(); static <K, V> Map<K, V> anyMap(); static <T> Collection<T> anyCollection();
}
class Mockito extends ArgumentMatchers {
  static <T> T mock(Class<T> type, Object... how); static <T> T spy(Class<T> type); static <T> T spy(T real);
  static <T> T verify(T mock, Object... mode); static <T> OngoingStubbing<T> when(T call);
  static InOrder inOrder(Object... mocks); static LenientStubber lenient();
  ${each(STUBBERS, "static Stubber #(Object... what);")}
  ${each("times never only atLeast atLeastOnce atMost atMostOnce timeout after", "static VerificationMode #(Object... count);")}
  ${each("verifyNoInteractions verifyNoMoreInteractions reset clearInvocations", "static void #(Object... mocks);")}
}
class BDDMockito extends Mockito {
  static <T> OngoingStubbing<T> given(T call); static <T> Then<T> then(T mock); ${each(BDD_STUBBERS, "static Stubber #(Object... what);")}
}
interface Then<T> { T should(Object... mode); }
interface InOrder { <T> T verify(T mock, Object... mode); }
interface Stubber { <T> T when(T mock); <T> T given(T mock); ${each(`${STUBBERS} ${BDD_STUBBERS}`, "Stubber #(Object... what);")} }
interface LenientStubber { <T> OngoingStubbing<T> when(T call); ${each(STUBBERS, "Stubber #(Object... what);")} }
interface OngoingStubbing<T> {
  ${each("thenReturn thenThrow thenCallRealMethod willReturn willThrow", "OngoingStubbing<T> #(Object... what);")}
  ${each("thenAnswer then willAnswer will", "OngoingStubbing<T> #(Answer<T> answer);")}
}
interface Answer<T> { T answer(InvocationOnMock invocation); }
interface InvocationOnMock { <T> T getArgument(int index, Class<T>... type); }
class ArgumentCaptor<T> { static <U> ArgumentCaptor<U> forClass(Class<U> type); T capture(); T getValue(); List<T> getAllValues(); }
interface MockedConstruction<T> { List<T> constructed(); }
`;

export const mockito: Framework = {
  name: "mockito",
  signs: { imports: /^org\.mockito\b/ },
  stubs: { of: /^org\.mockito\.([a-z]+\.)*\w+$/, file: "mockito.java", text: MOCKITO },
};

const assertions = (name: string): string => `
  static <T> ObjectAssert<T> ${name}(T actual); static <E> ListAssert<E> ${name}(E[] actual);
  ${each("Iterable Stream", `static <E> ListAssert<E> ${name}(#<E> actual);`)} static <T> OptionalAssert<T> ${name}(Optional<T> actual);`;

const ASSERTJ = `
class Assertions { ${assertions("assertThat")} }
class BDDAssertions extends Assertions { ${assertions("then")} }
class AbstractAssert<S, A> {
  A actual; S myself; A actual(); S satisfies(Consumer<A>... checks); S matches(Predicate<A> test, String... description);
  <T> ObjectAssert<T> isInstanceOfSatisfying(Class<T> type, Consumer<T> check);
  ${each("as describedAs isNotNull isEqualTo isNotEqualTo isSameAs isInstanceOf", "S #(Object... what);")}
}
class AbstractObjectAssert<S, A> extends AbstractAssert<S, A> {
  <R> ObjectAssert<R> extracting(Function<A, R> part); <R> S returns(R expected, Function<A, R> part);
}
class ObjectAssert<T> extends AbstractObjectAssert<ObjectAssert<T>, T> {}
class OptionalAssert<T> extends AbstractAssert<OptionalAssert<T>, Optional<T>> {
  ObjectAssert<T> get(); OptionalAssert<T> hasValueSatisfying(Consumer<T> check); <R> OptionalAssert<R> map(Function<T, R> f);
  ${each("isPresent isNotEmpty", "OptionalAssert<T> #();")}
}
class ListAssert<E> extends AbstractAssert<ListAssert<E>, List<E>> {
  ${each("first last element singleElement", "ObjectAssert<E> #(int... index);")}
  ${each("extracting map", "<R> ListAssert<R> #(Function<E, R>... parts);")}
  ${each("allMatch anyMatch noneMatch filteredOn", "ListAssert<E> #(Predicate<E> test, String... description);")}
  ${each("allSatisfy anySatisfy noneSatisfy satisfiesExactly satisfiesExactlyInAnyOrder", "ListAssert<E> #(Consumer<E>... checks);")}
  ${each("isNotEmpty hasSize hasSizeGreaterThan contains containsExactly containsOnly doesNotContain", "ListAssert<E> #(Object... what);")}
}
`;

export const assertj: Framework = {
  name: "assertj",
  signs: { imports: /^org\.assertj\b/ },
  stubs: { of: /^org\.assertj\.core\.api\.\w+$/, file: "assertj.java", text: ASSERTJ },
};
