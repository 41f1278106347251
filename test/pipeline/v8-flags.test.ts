import { cachedDataVersionTag } from "node:v8";
import { expect, test } from "vitest";
import { setV8Flags } from "../../workers/v8-flags.ts";

test.each(["short", "long"])(
  "after a %s run the flags are those of the start, so that compiled code is kept",
  (run) => {
    const atStart = cachedDataVersionTag();
    setV8Flags(run);
    setV8Flags("usual");
    expect(cachedDataVersionTag()).toBe(atStart);
  },
);
