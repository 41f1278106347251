/** Vapor and Fluent, as far as they hand the project's types back. `Outside` stands for all that is left out. */
export const STUBS = `
protocol RoutesBuilder: Outside {
  func get(_: Any..., use: (Request) -> Any) -> Route; func post(_: Any..., use: (Request) -> Any) -> Route; func put(_: Any..., use: (Request) -> Any) -> Route
  func patch(_: Any..., use: (Request) -> Any) -> Route; func delete(_: Any..., use: (Request) -> Any) -> Route
  func on(_: Any..., body: Any = 0, use: (Request) -> Any) -> Route; func webSocket(_: Any..., onUpgrade: (Request, WebSocket) -> Any) -> Route
  func grouped(_: Any...) -> RoutesBuilder; func group(_: Any..., configure: (RoutesBuilder) -> Any)
}
class Routes: RoutesBuilder {}
class Application: RoutesBuilder { var routes: Routes; var db: Database; var client: Client; var logger: Logger }
class Request: Outside {
  var application: Application; var db: Database; var client: Client; var logger: Logger; var parameters: Parameters
  var content: ContentContainer; var query: URLQueryContainer; var auth: RequestAuthentication
}
protocol ContentContainer: Outside { func decode<T>(_: T.Type, as: Any = 0, using: Any = 0) -> T }
protocol URLQueryContainer: Outside { func decode<T>(_: T.Type, using: Any = 0) -> T }
struct Parameters: Outside {
  func get(_: String) -> String? {}; func get<T>(_: String, as: T.Type) -> T? {}
  func require(_: String) -> String {}; func require<T>(_: String, as: T.Type) -> T {}
}
struct RequestAuthentication: Outside { func require<T>(_: T.Type) -> T {}; func get<T>(_: T.Type) -> T? {} }
protocol Database: Outside { func query<T>(_: T.Type) -> QueryBuilder<T>; func transaction<T>(_: (Database) -> T) -> T }
protocol Model: Outside { static func query(on: Any) -> QueryBuilder<Self>; static func find(_: Any, on: Any) -> Self? }
class QueryBuilder<Row>: Outside {
  func filter(_: Any...) -> Self {}; func sort(_: Any...) -> Self {}; func with(_: Any...) -> Self {}; func field(_: Any...) -> Self {}
  func limit(_: Any) -> Self {}; func offset(_: Any) -> Self {}; func range(_: Any) -> Self {}; func copy() -> Self {}; func withDeleted() -> Self {}
  func join(_: Any, on: Any, method: Any = 0) -> Self {}; func group(_: Any, _: (Self) -> Any) -> Self {}
  func all() -> [Row] {}; func first() -> Row? {}
}
`;

export const STUB_NAMES =
  /^((Vapor|Fluent(Kit)?)\.)?(Routes(Builder)?|Application|Request|(Content|URLQuery)Container|RequestAuthentication|Parameters|Database|Model|QueryBuilder)$/;
