import type { Framework } from "../../evaluator/framework.ts";
import { doctrine } from "./doctrine.ts";
import { laravel } from "./laravel/index.ts";
import { phpunit } from "./phpunit.ts";
import { symfony } from "./symfony/index.ts";

export const frameworks: readonly Framework[] = [phpunit, laravel, symfony, doctrine];
