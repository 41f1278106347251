import { toolFile, type Conventions } from "../common/conventions.ts";

const PYPROJECT = /^pyproject\.toml$/;
const INI = /^(setup\.cfg|tox\.ini|\.flake8|pytest\.ini|\.?mypy\.ini)$/;
const SPECIAL_NAME = /^(__.+__|_)$/;

export const INERT_BASES = /^(object|typing(_extensions)?\.\w+|abc\.ABC)$/;

export const conventions: Conventions = {
  settings:
    /^((pyproject|hatch|pytest)\.toml|setup\.(cfg|py)|(pytest|tox)\.ini|([\w.-]*[-_])?(requirements|constraints)([-_.][\w.-]*)?\.txt|(uv|poetry|Pipfile)\.lock)$/,
  folderStems: ["__init__"],
  roles: [
    ["program", /^(__main__|main|cli|manage)\.py$/],
    ["package", /^__init__\.py$/],
    ["test_setup", /^conftest\.py$/],
  ],
  traits: ["dotted_paths", "duck_typing"],
  tools: [
    toolFile("Ruff", "linting", /^\.?ruff\.toml$/),
    toolFile("Pylint", "linting", /^\.?pylintrc$/),
    toolFile("Black", "formatting", PYPROJECT, "tool", "black"),
    toolFile("isort", "formatting", PYPROJECT, "tool", "isort"),
    toolFile("Ruff", "linting", PYPROJECT, "tool", "ruff"),
    toolFile("Pylint", "linting", PYPROJECT, "tool", "pylint"),
    toolFile("mypy", "types", PYPROJECT, "tool", "mypy"),
    toolFile("Pyright", "types", PYPROJECT, "tool", "pyright"),
    toolFile("pytest", "testing", PYPROJECT, "tool", "pytest"),
    toolFile("Flake8", "linting", INI, "flake8"),
    toolFile("mypy", "types", INI, "mypy"),
    toolFile("pytest", "testing", INI, "pytest"),
    toolFile("pytest", "testing", INI, "tool:pytest"),
  ],
  protocols: SPECIAL_NAME,
  selfStanding: SPECIAL_NAME,
  inertBases: INERT_BASES,
  registrars: ({ decorators = [] }) => decorators.flatMap((text) => /^@([^.(]+)\./.exec(text)?.[1] ?? []),
  isAccessor: ({ decorators = [] }) => decorators.some((text) => /\.(setter|deleter)$/.test(text)),
};
