import { expect, test } from "vitest";
import { indexed, wired } from "../support/frameworks.ts";

const SERVER = `
    //- server.js
    const app = require("express")();
    app.get("/api/users", () => {}).post("/api/users", () => {});
    app.get("/api/users/:id", () => {}).delete("/api/users/:id", () => {});
    module.exports = app;`;

const requestsOf = async (snippet) => (await wired(SERVER + snippet)).requests;

test("fetch and the libraries reach the route of their method and URL", async () => {
  const requests = await requestsOf(`
    //- client.ts
    import axios, { type AxiosInstance } from "axios";
    import ky from "ky";
    import createClient from "openapi-fetch";
    import useSWR from "swr";
    const api: AxiosInstance = axios.create({ baseURL: "/api" });
    const github = axios.create({ baseURL: "https://api.github.com" });
    const a = () => fetch("/api/users?page=2");
    const b = (id) => window.fetch(\`\${process.env.HOST}/api/users/\${id}\`, { method: "DELETE" });
    const c = () => fetch(new Request(new URL("/api/users", location.origin), { method: "POST" }));
    const d = (id) => api.get("/users/" + id);
    const e = () => api({ url: "/users", method: "post" });
    const f = () => axios.request({ url: "/users" });
    const g = () => github.get("/api/users");
    const h = () => ky.extend({ prefixUrl: "/api" }).post("users");
    const i = () => createClient({ baseUrl: "/api" }).DELETE("/users/{id}");
    const j = (id) => useSWR(id ? \`/api/users/\${id}\` : null);
    const k = (options) => fetch("/api/users", options);
    const none = (cache) => [cache.get("/api/users"), new Map().get("/api/users"), cache.fetch("/api/users")];
  `);
  expect(requests).toEqual([
    "a -> GET /api/users",
    "b -> DELETE /api/users/{id}",
    "c -> POST /api/users",
    "d -> GET /api/users/{id}",
    "e -> POST /api/users",
    "f -> GET /api/users",
    "g -> (https://api.github.com/api/users)",
    "h -> POST /api/users",
    "i -> DELETE /api/users/{id}",
    "j -> GET /api/users/{id}",
    "k ~> GET /api/users",
    "k ~> POST /api/users",
  ]);
});

test("Angular, RTK Query and generated clients do too", async () => {
  const requests = await requestsOf(`
    //- users.ts
    import { inject } from "@angular/core";
    import { HttpClient } from "@angular/common/http";
    import { createApi } from "@reduxjs/toolkit/query";
    class Users {
      private other = inject(HttpClient);
      private url = "api/users";
      constructor(private http: HttpClient) {}
      list() { return this.http.get<string[]>(this.url); }
      remove(id) { return this.other.request("delete", \`\${this.url}/\${id}\`); }
      add() { return this.request({ path: "/api/users", method: "POST" }); }
    }
    createApi({ endpoints: (build) => ({ add: build.mutation({ query: (body) => ({ url: "users", method: "POST", body }) }) }) });
    //- sdk.gen.ts
    export const show = (options) => (options.client ?? client).get({ url: "/api/users/{id}", ...options });
  `);
  expect(requests).toEqual([
    "Users.add -> POST /api/users",
    "Users.list -> GET /api/users",
    "Users.remove -> DELETE /api/users/{id}",
    "endpoints -> POST /api/users",
    "show -> GET /api/users/{id}",
  ]);
});

test("the clients of tests reach routes", async () => {
  const requests = await requestsOf(`
    //- users.test.js
    const request = require("supertest");
    const app = require("./server");
    const agent = request.agent(app);
    test("adds", () => request(app).post("/api/users").send({}).expect(201));
    test("removes", () => agent.del("/api/users/1"));
    test("misses", () => request(app).get("/missing"));
    //- users.spec.ts
    import { test } from "@playwright/test";
    test("opens", async ({ page }) => { await page.goto("/api/users/1"); });
    test("lists", async ({ request }) => { await request.get("/api/users"); });
  `);
  expect(requests).toEqual([
    "adds -> POST /api/users",
    "lists -> GET /api/users",
    "misses -> (/missing)",
    "opens -> GET /api/users/{id}",
    "removes -> DELETE /api/users/{id}",
  ]);
});

test("a wrapper gives its callers its base and its method, and only one that passes its URL on is a wrapper", async () => {
  const requests = await requestsOf(`
    //- http.ts
    import axios from "axios";
    const service = axios.create({ baseURL: "/api" });
    export async function call(path: string, init?: RequestInit) { return (await fetch("/api" + path, { ...init })).json(); }
    export const create = (path: string) => call(path, { method: "POST" });
    export const request = (config) => service(config);
    export const github = (path: string) => fetch(\`https://api.github.com\${path}\`);
    export const user = (id: string) => call(\`/users/\${id}\`);
    export function navigate(path: string) { user("1"); }
    //- page.ts
    import { call, create, github, navigate, request } from "./http";
    const a = () => call("/users");
    const b = () => create("/users");
    const c = () => request({ url: "/users/1", method: "delete" });
    const d = () => github("/api/users");
    const none = () => navigate("/api/users");
  `);
  expect(requests).toEqual([
    "a -> GET /api/users",
    "b -> POST /api/users",
    "c -> DELETE /api/users/{id}",
    "d -> (https://api.github.com/api/users)",
    "user -> GET /api/users/{id}",
  ]);
});

test("the credentials in a URL reach neither table of requests", async () => {
  const { sql } = await indexed(`
    //- client.js
    fetch("https://ann:hunter2@example.com/a?key=hunter3#hunter4");
    fetch("http://ann:hun/ter#5@localhost:3000/b");
    fetch("https://example.com/hooks/hunterHunter6hunterHunter/getRecentlyPlayedGames/2017-summer-report-final");
    fetch("http://localhost:3000/@ann/c?mail=a@hunter.example");
  `);
  const urls = await sql("SELECT url FROM requests UNION SELECT url FROM wiring ORDER BY 1");
  expect(urls.flat()).toEqual([
    "http://localhost:3000/@ann/c",
    "http://localhost:3000/b",
    "https://example.com/a",
    "https://example.com/hooks/{}/getRecentlyPlayedGames/2017-summer-report-final",
  ]);
});

test("so do the less common clients, and those of openapi-generator and orval", async () => {
  const requests = await requestsOf(`
    //- others.ts
    import chai from "chai";
    import got from "got";
    import superagent from "superagent";
    import { ofetch } from "ofetch";
    import { HttpService } from "@nestjs/axios";
    const a = () => got.post("http://localhost:3000/api/users");
    const b = () => superagent("POST", "/api/users");
    const c = () => ofetch.create({ baseURL: "/api" })("/users", { method: "POST" });
    const d = () => $fetch("/api/users");
    const e = (http: HttpService) => http.delete("/api/users/1");
    const f = (app) => chai.request(app).get("/api/users");
    const g = () => cy.request("DELETE", "/api/users/1");
    //- generator.ts
    import type { AxiosPromise } from "axios";
    const deleteUser = async (id: string): Promise<RequestArgs> => {
      const localVarPath = \`/api/users/{id}\`.replace(\`{\${"id"}}\`, encodeURIComponent(id));
      const localVarUrlObj = new URL(localVarPath, DUMMY_BASE_URL);
      const localVarRequestOptions = { method: "DELETE", ...baseOptions };
      return { url: toPathString(localVarUrlObj), options: localVarRequestOptions };
    };
    //- orval.ts
    import Axios, { type AxiosRequestConfig } from "axios";
    const instance = Axios.create({ baseURL: "/api" });
    const mutator = <T>(config: AxiosRequestConfig): Promise<T> => instance({ ...config, timeout: 1 }).then(({ data }) => data);
    const addUser = (data) => mutator<string>({ url: \`/users\`, method: "POST", data });
    const getShowUserUrl = (id: string) => \`/api/users/\${id}\`;
    const showUser = (id: string, options) => fetch(getShowUserUrl(id), { ...options, method: "GET" });
  `);
  expect(requests).toEqual([
    "a -> POST /api/users",
    "addUser -> POST /api/users",
    "b -> POST /api/users",
    "c -> POST /api/users",
    "d -> GET /api/users",
    "deleteUser -> DELETE /api/users/{id}",
    "e -> DELETE /api/users/{id}",
    "f -> GET /api/users",
    "g -> DELETE /api/users/{id}",
    "showUser -> GET /api/users/{id}",
  ]);
});

test("the client that a plug-in gives to components sends requests", async () => {
  const requests = await requestsOf(`
    //- nuxt.config.js
    module.exports = { modules: ["@nuxtjs/axios"] };
    //- pages.js
    function a(id) { return this.$axios.$get(\`/api/users/\${id}\`); }
    function b({ app }) { return app.$axios.$post("/api/users"); }
    function c({ $axios }) { return $axios.get("/api/users"); }
    function d() { return this.$http.delete("/api/users/1"); }
    function none() { return this.$cache.$get("/api/users"); }
  `);
  expect(requests).toEqual([
    "a -> GET /api/users/{id}",
    "b -> POST /api/users",
    "c -> GET /api/users",
    "d -> DELETE /api/users/{id}",
  ]);
});
