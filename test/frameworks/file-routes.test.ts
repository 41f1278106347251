import { expect, test } from "vitest";
import { indexed, wired } from "../support/frameworks.ts";

const needing = (name, folder = "") => `
    //- ${folder}package.json
    { "dependencies": { "${name}": "1.0.0" } }`;

test("Next.js serves both of its routers, under the base path and behind the middleware", async () => {
  const { routes } = await wired(`${needing("next", "web/")}
    //- web/next.config.js
    const config = { basePath: "/shop" };
    module.exports = require("plugin")()(config);
    //- web/src/middleware.ts
    export function middleware() {}
    export const config = { matcher: ["/api/:path*"] };
    //- web/src/app/layout.tsx
    export default function Root() {}
    //- web/src/app/(store)/items/[id]/page.tsx
    export default function Item() {}
    //- web/src/app/@modal/(.)items/[id]/page.tsx
    export default function Preview() {}
    //- web/src/app/_parts/page.tsx
    export default function Hidden() {}
    //- web/src/app/api/files/[[...path]]/route.ts
    function handle() {}
    export { handle as GET, handle as PUT };
    export { remove as DELETE } from "../../../../remove";
    //- web/src/remove.ts
    export function remove() {}
    //- web/src/pages/about/index.tsx
    export default function About() {}
    export function getStaticProps() {}
    //- web/src/pages/api/ping.ts
    export default function ping() {}
    //- other/app/page.tsx
    export default function Elsewhere() {}
  `);
  expect(routes).toEqual([
    "ANY /shop/api/ping -> ping [middleware]",
    "DELETE /shop/api/files/{path} -> remove [middleware]",
    "GET /shop/about -> About [getStaticProps]",
    "GET /shop/api/files/{path} -> handle [middleware]",
    "GET /shop/items/{id} -> Item [Root]",
    "PUT /shop/api/files/{path} -> handle [middleware]",
  ]);
});

test("what Next.js loads is not unused, and what it does not load is", async () => {
  const { sql } = await indexed(`${needing("next")}
    //- app/page.tsx
    export const revalidate = 60;
    export function generateMetadata() {}
    export function oldTitle() {}
    export default function Home() {}
    //- app/not-found.tsx
    export default function Missing() {}
    //- app/card.tsx
    export default function Card() {}
  `);
  const unused = await sql("SELECT qualified_name FROM unused_symbols ORDER BY 1");
  expect(unused.flat()).toEqual(["Card", "oldTitle"]);
});

test("SvelteKit, Nuxt, Astro and Remix each read a URL from a path", async () => {
  const { routes } = await wired(`${needing("@sveltejs/kit", "kit/")}
    //- kit/src/hooks.server.ts
    export function handle() {}
    //- kit/src/routes/(app)/[[lang]]/posts/[id=number]/+server.ts
    export function POST() {}${needing("nuxt", "nuxt/")}
    //- nuxt/nuxt.config.ts
    export default {};
    //- nuxt/server/api/users/[id].put.ts
    export default defineEventHandler(() => {});${needing("astro", "astro/")}
    //- astro/src/pages/feed/[...rest].xml.ts
    import type { APIRoute } from "astro";
    export const GET: APIRoute = () => {};${needing("@remix-run/react", "remix/")}
    //- remix/app/routes/_auth.notes.$id_.edit.tsx
    import { Form } from "@remix-run/react";
    export function action() {}
  `);
  expect(routes).toEqual([
    "GET /feed/{rest}.xml -> GET",
    "POST /notes/{id}/edit -> action",
    "POST /{lang}/posts/{id} -> POST [handle]",
    "PUT /api/users/{id} -> default",
  ]);
});
