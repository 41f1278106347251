import { isSaidAbove } from "../../common/manifests-above.ts";
import { upward } from "../../evaluator/paths.ts";
import type { Linker } from "../../evaluator/policy.ts";
import { folderOf, inFolder } from "../../facts/keys.ts";
import type { Outline } from "../../facts/model.ts";

const SERVER = /^(django|flask|fastapi|starlette)$/;
const DESCRIBED_FOR_USERS = /^[^\S\n]*(classifiers|keywords|long_description|\[project\.urls\])/m;

/** Applications are packaged too, so it is what a package says of itself to its users that makes it a library. */
export const isApplication = (cx: Linker, file: Outline): boolean =>
  cx.frameworks.some(({ name }) => SERVER.test(name)) &&
  !isSaidAbove(cx, file, ["pyproject.toml", "setup.cfg"], DESCRIBED_FOR_USERS) &&
  !upward(folderOf(file.path)).some((folder) => cx.index.file(inFolder(folder, "setup.py")));
