import { expect, test } from "vitest";
import { wired } from "../support/frameworks.ts";

test("a route has the prefixes of its router and of each inclusion", async () => {
  const { routes } = await wired(`
    #- settings.py
    class Settings:
        API: str = "/api"
    settings = Settings()
    #- notes.py
    from fastapi import APIRouter
    router: APIRouter = APIRouter(prefix="/notes")
    @router.get("/{key}")
    def show(key): ...
    #- main.py
    from fastapi import FastAPI
    import notes
    from settings import settings
    def create():
        app = FastAPI()
        app.include_router(notes.router, prefix=f"{settings.API}/v1")
        return app
  `);
  expect(routes).toEqual(["GET /api/v1/notes/{key} -> show"]);
});
