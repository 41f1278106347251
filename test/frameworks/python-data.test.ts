import { expect, test } from "vitest";
import { wired } from "../support/frameworks.ts";
import { checkCalls } from "../support/link.ts";

test("SQLAlchemy's queries and relationships give the project's models", () =>
  checkCalls(`
    #- posts.py
    from sqlalchemy import Column
    from sqlalchemy.orm import declarative_base, relationship
    class Post(declarative_base()):  # def: Post
        __tablename__ = "posts"
        def publish(self): ...  # def: publish
    class Tag(declarative_base()):
        key = Column(primary_key=True)
        posts = relationship("Post", backref="tags")  # uses: Post
        def rename(self): ...  # def: rename
    def tagged(tag: Tag, post: Post):
        for each in tag.posts: each.publish()  # calls: publish
        post.tags[0].rename()  # calls: rename
    #- users.py
    from sqlalchemy import select
    from sqlalchemy.ext.asyncio import AsyncSession
    from sqlalchemy.orm import DeclarativeBase, Mapped, sessionmaker
    class User(DeclarativeBase):
        posts: Mapped[list["Post"]]
        boss: Mapped["User | None"]
        def greet(self): ...  # def: greet
    Local = sessionmaker()
    async def use(session: AsyncSession):
        (await session.get(User, 1)).boss.greet()  # calls: external, greet
        user = (await session.execute(select(User).where(True))).scalars().first()
        user.posts[0].publish()  # calls: publish
        with Local() as old:
            for each in old.query(User).filter_by().all(): each.greet()  # calls: external, greet
            old.query(User, User.boss).first().greet()  # calls: external, unresolved
  `));

test("Flask-SQLAlchemy, SQLModel and pydantic give them too", () =>
  checkCalls(`
    #- app.py
    from flask_sqlalchemy import SQLAlchemy
    from sqlmodel import Session, SQLModel, select
    db = SQLAlchemy()
    class User(db.Model):
        def greet(self): ...  # def: greet
    class Hero(SQLModel, table=True):
        def fly(self): ...  # def: fly
    def use(session: Session):
        User.query.paginate().items[0].greet()  # calls: external, greet
        db.session.scalar(db.select(User)).greet()  # calls: external, greet
        db.get_or_404(User, 1).greet()  # calls: external, greet
        session.exec(select(Hero)).one().fly()  # calls: external, fly
        Hero.model_validate({}).model_copy().fly()  # calls: external, fly
  `));

test("a keyword refers to the field that it sets, unless a parameter takes it", () =>
  checkCalls(`
    #- tokens.py
    import dataclasses, pydantic
    class Base(pydantic.BaseModel):
        kind: str  # def: kind
    class Token(Base): ...
    class Plain:
        def __init__(self, kind): self.kind = kind
    @dataclasses.dataclass
    class Point:
        x: int  # def: x
    def use(point: Point):
        Token(kind="a", other=1)  # uses: kind
        Plain(kind="a")  # uses: none
        dataclasses.replace(point, x=1)  # uses: x
  `));

test("migrations, tables and validators are entry points", async () => {
  const { entries } = await wired(`
    #- versions/first.py
    from alembic import op
    revision, down_revision = "a", None
    def upgrade(): ...
    def helper(): ...
    #- models.py
    from pydantic import field_validator
    from sqlmodel import SQLModel
    def upgrade(): ...
    class Hero(SQLModel, table=True):
        class Config: ...
        @field_validator("name")
        def check(cls, name): ...
  `);
  expect(entries).toEqual([
    "Hero.Config: options that a library reads",
    "Hero.check: run by its pydantic model",
    "Hero: declares a table",
    "down_revision: a migration",
    "revision: a migration",
    "upgrade: a migration",
  ]);
});
