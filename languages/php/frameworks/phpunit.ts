/** The doubles of PHPUnit and Mockery, which have the type of what they stand in for. */
import type { Framework } from "../../evaluator/framework.ts";
import { alike } from "../prelude.ts";

export const doubles = (names: string, double: string): string =>
  alike(names, `/** @template T @param class-string<T> $class @return T&${double} */ static function NAME($class) {}`);

const STUBS = String.raw`<?php
namespace PHPUnit\Framework {
  class TestCase {
    ${doubles(
      `createMock createStub createPartialMock createConfiguredMock createConfiguredStub getMockForAbstractClass`,
      "MockObject\\MockObject",
    )}
    /** @template T @param class-string<T> $class @return MockObject\MockBuilder<T> */ function getMockBuilder($class) {}
  }
}
namespace PHPUnit\Framework\MockObject {
  interface Stub { ${alike("expects method", "function NAME(): Builder\\InvocationMocker;")} }
  interface MockObject extends Stub {}
  /** @template T */ class MockBuilder {
    ${alike(
      `onlyMethods addMethods setMethods setMethodsExcept setConstructorArgs setMockClassName disableOriginalConstructor
       enableOriginalConstructor disableOriginalClone disableArgumentCloning disableAutoload disallowMockingUnknownTypes`,
      "function NAME(): static {}",
    )}
    ${alike("getMock getMockForAbstractClass", "/** @return T&MockObject */ function NAME() {}")}
  }
}
namespace PHPUnit\Framework\MockObject\Builder {
  class InvocationMocker { ${alike("method with withConsecutive withAnyParameters will willReturn", "function NAME(): static {}")} }
}
namespace Mockery {
  interface MockInterface { ${alike("makePartial shouldAllowMockingProtectedMethods shouldIgnoreMissing", "function NAME(): static;")} }
}
namespace { class Mockery { ${doubles("mock spy", "Mockery\\MockInterface")} } }
`;

export const phpunit: Framework = {
  name: "phpunit",
  signs: { imports: /^(PHPUnit\\|Mockery\b)/, paths: /(Test|TestCase|\/Pest)\.php$/ },
  stubs: { file: "phpunit.php", text: STUBS },
};
