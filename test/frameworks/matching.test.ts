import fc from "fast-check";
import { expect, test } from "vitest";
import { withoutSecrets } from "../../schema/urls.ts";
import { RouteMatcher } from "../../stages/frameworks/match.ts";

/** The routes that a request reaches, each with a `?` if that is not certain; or else `none` or `unknown`. */
function reached(routes, request) {
  const whole = routes.map((id) => {
    const [method, pattern] = id.split(" ");
    return {
      row: { id, kind: "http", method, url: pattern, name: null, path: "app.js" },
      pattern,
      middleware: [],
      steps: [],
    };
  });
  const [method, url] = request.split(" ");
  return new RouteMatcher(whole)
    .rowsOf({ protocol: "http", method, url, name: null, is_guess: false, router: null, path: "test.js" })
    .map(({ route_id, is_certain }) =>
      route_id ? route_id + (is_certain ? "" : "?") : is_certain ? "none" : "unknown",
    );
}

const ROUTES = [
  ...["GET /", "GET /api/users", "POST /api/users", "GET /api/users/me", "GET /api/users/{id}", "GET /admin/users"],
  ...[
    "ANY /api/files/{*path}",
    "GET /docs/{page?}",
    "GET /export/{name}.csv",
    "GET /orgs/{org}/teams",
    "GET /{}/jobs",
    "GET /{}tags",
  ],
];

test.each([
  ["GET /", ["GET /"]],
  ["GET /api/users/me/", ["GET /api/users/me"]],
  ["HEAD /api/users/7?full=1", ["GET /api/users/{id}"]],
  ["GET /api/users/{}", ["GET /api/users/{id}"]],
  ["GET /api/users{}", ["GET /api/users"]],
  ["PUT /api/users", ["none"]],
  ["ANY /api/users", ["GET /api/users?", "POST /api/users?"]],
  ["GET /{}/users", ["GET /api/users?", "GET /admin/users?"]],
  ["GET /users/me", ["none"]],
  ["GET {}/users/me", ["GET /api/users/me"]],
  ["GET {~}/users/me", ["GET /api/users/me"]],
  ["GET {~}/", ["GET /"]],
  ["GET {~}/missing", ["none"]],
  ["GET {}/users", ["GET /api/users?", "GET /admin/users?"]],
  ["GET {}/teams", ["GET /orgs/{org}/teams?"]],
  ["PUT {}/files/a/b", ["ANY /api/files/{*path}"]],
  ["GET /v2/queue/jobs", ["GET /{}/jobs"]],
  ["GET /api/tags", ["GET /{}tags"]],
  ["GET /docs", ["GET /docs/{page?}"]],
  ["GET /docs/intro", ["GET /docs/{page?}"]],
  ["GET /export/{}.csv", ["GET /export/{name}.csv"]],
  ["GET /export/{}.json", ["unknown"]],
  ["GET {}", ["unknown"]],
  ["GET http://{}", ["unknown"]],
  ["GET http://localhost:{}/api/users", ["GET /api/users"]],
  ["GET http://[::1]:80/api/users", ["GET /api/users"]],
  ["GET https://example.com/api/users", ["none"]],
  ["GET //example.com/api/users", ["none"]],
  ["GET https://example.com{}/api/users", ["none"]],
  ["GET https://{}.example.com/api/users", ["none"]],
])("%s reaches %j", (request, routes) => expect(reached(ROUTES, request)).toEqual(routes));

const SEEDED = { seed: 17, numRuns: 300 };
const pathOf = (...words) => fc.array(fc.constantFrom(...words), { maxLength: 4 }).map((all) => `/${all.join("/")}`);

test("a written URL reaches just those routes that take it with the fewest parameters, in whatever order", () =>
  fc.assert(
    fc.property(fc.uniqueArray(pathOf("a", "b", "{id}"), { maxLength: 10 }), pathOf("a", "b", "7"), (patterns, url) => {
      const taking = patterns.filter((each) => new RegExp(`^${each.replaceAll("{id}", "[^/]+")}$`).test(url));
      const fewest = Math.min(...taking.map((each) => each.split("{").length));
      const best = taking.filter((each) => each.split("{").length === fewest);
      const expected = best.length > 0 ? best.map((each) => `GET ${each}${best.length > 1 ? "?" : ""}`) : ["none"];
      const routes = patterns.map((each) => `GET ${each}`);
      for (const order of [routes, routes.toReversed()])
        expect(reached(order, `GET ${url}`).sort()).toEqual(expected.sort());
    }),
    SEEDED,
  ));

test("no password or query survives, whatever signs it has", () =>
  fc.assert(
    fc.property(
      fc.stringMatching(/^[a-z][\w/?#:%!]{0,12}$/),
      pathOf("a", "@b"),
      fc.string(),
      (password, path, query) => {
        expect(withoutSecrets(`https://ann:${password}@host:81${path}?${query}`)).toBe(`https://host:81${path}`);
        expect(withoutSecrets(`https://host:81${path}?${query}`)).toBe(`https://host:81${path}`);
      },
    ),
    SEEDED,
  ));

test.each([
  ["GET /api/files/a/b", ["GET /api/files{**}"]],
  ["GET /api/files{}", ["GET /api/files{**}"]],
  ["GET /api/files/{}", ["GET /api/files{**}"]],
  ["GET /api/files/deep/a", ["GET /api/files/deep{**}"]],
  ["GET /api/filesystem", ["GET /api/filesystem{**}"]],
  ["GET /api/other", ["none"]],
  ["GET /api", ["none"]],
])("of routes for prefixes, %s reaches %j", (request, expected) => {
  const routes = ["GET /api/files{**}", "GET /api/files/deep{**}", "GET /api/filesystem{**}", "GET /api/raw{**}"];
  expect(reached(routes, request)).toEqual(expected);
});
