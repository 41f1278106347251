import type { Call } from "../../../evaluator/calls.ts";
import { valueOf } from "../../../evaluator/evaluate.ts";
import type { CallRule, Framework } from "../../../evaluator/framework.ts";
import { stub } from "../../../evaluator/framework.ts";
import type { Linker } from "../../../evaluator/policy.ts";
import { argumentOf, calledName, textsOf } from "../../../evaluator/terms.ts";
import { asInstance, firstOf, instanceOf, type Maybe } from "../../../evaluator/values.ts";
import * as E from "../../../facts/expr.ts";
import { Space } from "../../../facts/model.ts";
import { alike } from "../../prelude.ts";
import { globalKey } from "../../vocabulary.ts";
import { isCalledOn } from "../reading.ts";
import { methodThenUrl, testRequests, type TestClient } from "../requests.ts";
import { configurations, serviceClass } from "./configuration.ts";
import { CONFIGURED_ROUTES, readRoutes } from "./routes.ts";
import { SERVICE_RULES, readServices } from "./services.ts";

const STUBS = String.raw`<?php
namespace Psr\Container {
  interface ContainerInterface { /** @template T @param class-string<T> $id @return T */ function get($id); }
}
namespace Symfony\Component\DependencyInjection {
  interface ContainerInterface extends \Psr\Container\ContainerInterface {}
  ${alike("Container ContainerBuilder", "class NAME implements ContainerInterface {}")}
}
namespace Symfony\Component\BrowserKit { class AbstractBrowser { function getContainer(): \Psr\Container\ContainerInterface {} } }
namespace Symfony\Component\HttpKernel { class HttpKernelBrowser extends \Symfony\Component\BrowserKit\AbstractBrowser {} }
namespace Symfony\Bundle\FrameworkBundle {
  class KernelBrowser extends \Symfony\Component\HttpKernel\HttpKernelBrowser { function loginUser(): static {} }
}
namespace Symfony\Bundle\FrameworkBundle\Controller {
  class AbstractController {
    /** @var \Psr\Container\ContainerInterface */ protected $container;
    function getDoctrine(): \Doctrine\Persistence\ManagerRegistry {}
  }
}
namespace Symfony\Bundle\FrameworkBundle\Test {
  class KernelTestCase extends \PHPUnit\Framework\TestCase {
    /** @var \Psr\Container\ContainerInterface */ protected static $container;
    static function getContainer(): \Psr\Container\ContainerInterface {}
  }
  class WebTestCase extends KernelTestCase {
    ${alike("createClient getClient", "static function NAME(): \\Symfony\\Bundle\\FrameworkBundle\\KernelBrowser {}")}
  }
}
`;

const SENDS = /^(request|jsonRequest|xmlHttpRequest)$/;

const TEST_CLIENT: TestClient = {
  sent: (cx, call) =>
    SENDS.test(calledName(call)) &&
    isCalledOn(cx, call.expr, /^Symfony\\.*\\(AbstractBrowser|FrameworkBundle\\Client)$/)
      ? methodThenUrl(cx, call)
      : undefined,
  // The router mostly comes from the container, without a type. A name that no route has reaches none.
  made: (_cx, call) =>
    /^generate(Url)?$/.test(calledName(call)) ? { routeName: argumentOf(call, 0, "name") } : undefined,
};

const HTTP_CLIENT: CallRule = [
  /^request$/,
  (site, w) => {
    const { method } = methodThenUrl(w.cx, site);
    for (const url of textsOf(w.cx, argumentOf(site, 1, "url"))) w.request({ method, url, isGuess: true });
  },
  (cx, call) => isCalledOn(cx, call, /^Symfony\\Contracts\\HttpClient\\HttpClientInterface$/),
];

/** A service that is asked for by its id. */
function result(cx: Linker, { expr, args: [id] }: Call): Maybe {
  if (
    id?.kind !== "text" ||
    E.nameOf(expr.callee) !== "get" ||
    !isCalledOn(cx, expr, /^Psr\\Container\\ContainerInterface$/)
  )
    return undefined;
  if (/^doctrine(\.orm\.(default_)?entity_manager)?$/.test(id.text))
    return asInstance(valueOf(cx, stub(cx, "doctrine.php", "Doctrine\\Persistence\\ManagerRegistry")));
  const name = firstOf(configurations(cx), ({ services }) =>
    services.has(id.text) ? serviceClass(services, id.text) : undefined,
  );
  const [type, other] = cx.index.published(globalKey(name ?? id.text, Space.Type));
  return type && !other ? instanceOf(type) : undefined;
}

export const symfony: Framework = {
  name: "symfony",
  signs: { imports: /^(Symfony\\(Bundle|Contracts|Component)|Sensio\\Bundle)\\/ },
  stubs: { file: "symfony.php", text: STUBS },
  result,
  calls: [CONFIGURED_ROUTES, ...SERVICE_RULES, ...testRequests(SENDS, TEST_CLIENT), HTTP_CLIENT],
  definition(decl, w) {
    if (decl.kind === "class") readRoutes(decl, w);
    readServices(decl, w);
  },
};
