/** Run after each test file, the last first. A module that is shared could give `afterAll` only to the first file. */
export const cleanUps: (() => unknown)[] = [];
