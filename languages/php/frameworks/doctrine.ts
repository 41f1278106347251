/** Doctrine: what repositories give, and what it calls on entities, migrations and fixtures. */
import type { Call } from "../../evaluator/calls.ts";
import { evaluate } from "../../evaluator/evaluate.ts";
import type { Framework } from "../../evaluator/framework.ts";
import { lineageOf } from "../../evaluator/members.ts";
import type { Linker } from "../../evaluator/policy.ts";
import { argumentOf } from "../../evaluator/terms.ts";
import { declOf, firstOf, instanceOf, isTyped, type Maybe, type Typed } from "../../evaluator/values.ts";
import type { Decl } from "../../facts/model.ts";
import { listOf } from "../link/arrays.ts";
import { isOfClass, nameOfType, namedClass } from "../link/types.ts";
import { alike } from "../prelude.ts";
import { fullName } from "../vocabulary.ts";
import { attributesOf, classCalled, classNamedBy, reasonToRun, type Hook } from "./reading.ts";

const STUBS = String.raw`<?php
namespace Doctrine\Persistence {
  /** @template T */ interface ObjectRepository {}
  interface ObjectManager {
    /** @template T @param class-string<T> $class @return \Doctrine\ORM\EntityRepository<T> */ function getRepository($class);
    ${alike("find getReference", "/** @template T @param class-string<T> $class @return T */ function NAME($class);")}
  }
  interface ManagerRegistry extends ObjectManager { ${alike("getManager getManagerForClass", "function NAME(): ObjectManager;")} }
}
namespace Doctrine\ORM {
  interface EntityManagerInterface extends \Doctrine\Persistence\ObjectManager {}
  class EntityManager implements EntityManagerInterface {}
  /** @template T @implements \Doctrine\Persistence\ObjectRepository<T> */
  class EntityRepository implements \Doctrine\Persistence\ObjectRepository { function getEntityManager(): EntityManager {} }
}
namespace Doctrine\Bundle\DoctrineBundle\Repository {
  /** @template T @extends \Doctrine\ORM\EntityRepository<T> */
  class ServiceEntityRepository extends \Doctrine\ORM\EntityRepository {}
}
namespace Doctrine\Common\Collections {
  /** @template TKey @template T @extends \Traversable<TKey, T> @extends \ArrayAccess<TKey, T> */
  interface Collection extends \Traversable, \ArrayAccess {
    ${alike("first last get current next remove", "/** @return T */ function NAME();")}
    ${alike("toArray getValues slice", "/** @return T[] */ function NAME();")}
    ${alike("filter matching", "/** @param callable(T): bool $f */ function NAME($f): static;")}
    /** @param callable(TKey, T): bool $f @return T */ function findFirst($f);
    /** @template R @param callable(T): R $f @return Collection<TKey, R> */ function map($f);
  }
  /** @template TKey @template T @implements Collection<TKey, T> */
  class ArrayCollection implements Collection { /** @param T[] $items */ function __construct($items) {} }
}
`;

const REPOSITORY = /^Doctrine\\Persistence\\ObjectRepository$/;
const MANAGER = /^Doctrine\\Persistence\\ObjectManager$/;

const repositoryOf = (cx: Linker, entity: Decl): Decl | undefined =>
  firstOf(attributesOf(entity, /^Doctrine\\ORM\\Mapping\\Entity$/), (attribute) =>
    classNamedBy(cx, entity.file, argumentOf(attribute, 0, "repositoryClass")),
  );

/** That of its `@extends`; or else the entity beside it by name, if that names it as its repository. */
function entityOf(cx: Linker, repository: Typed): Maybe {
  const told = lineageOf(cx, repository)
    .filter(isTyped)
    .find((type) => REPOSITORY.test(nameOfType(type)))?.args[0];
  if (told && !declOf(told)?.file.isPrelude) return told;
  const { decl } = repository;
  const entity = classCalled(
    cx,
    decl.file,
    fullName
      .of(decl)
      .replace(/Repository$/, "")
      .replace("\\Repository\\", "\\Entity\\"),
  );
  return entity && repositoryOf(cx, entity) === decl ? instanceOf(entity) : undefined;
}

function result(cx: Linker, { expr: { callee }, args, choice }: Call): Maybe {
  if (callee.kind !== "member" || !/^(getRepository$|find(All$|By|OneBy|$))/.test(callee.name)) return undefined;
  if (choice?.signature.decl.id !== undefined && !choice.signature.decl.file.isPrelude) return undefined;
  const receiver = evaluate(cx, callee.object);
  if (callee.name === "getRepository") {
    const entity = isOfClass(cx, receiver, MANAGER) ? declOf(namedClass(evaluate(cx, args[0]))) : undefined;
    const repository = entity && repositoryOf(cx, entity);
    return repository && instanceOf(repository);
  }
  const entity = isTyped(receiver) && isOfClass(cx, receiver, REPOSITORY) ? entityOf(cx, receiver) : undefined;
  return entity && /^find(All|By)/.test(callee.name) ? listOf(cx, entity) : entity;
}

const HOOKS: readonly Hook[] = [
  [/^Doctrine\\(DBAL\\)?Migrations\\AbstractMigration$/, /^((pre|post)?(up|down)|getDescription)$/i, "a migration"],
  [/^Doctrine\\.*\\(Abstract)?Fixture(Interface)?$/, /^(load|getDependencies|getGroups)$/, "a fixture"],
];

export const doctrine: Framework = {
  name: "doctrine",
  signs: { imports: /^Doctrine\\(ORM|Persistence|Bundle|Migrations|Common\\(Collections|DataFixtures))\b/ },
  stubs: { file: "doctrine.php", text: STUBS },
  result,
  definition(decl, w) {
    const isCallback = attributesOf(decl, /^Doctrine\\ORM\\Mapping\\(Pre|Post)\w+$/).length > 0;
    const reason = isCallback ? "a callback of an entity" : reasonToRun(w.cx, decl, HOOKS);
    if (reason) w.entry(decl, reason);
  },
};
