import { PRELUDE_FOLDER } from "../facts/model.ts";

/**
 * The standard library, Foundation, Dispatch and XCTest, as far as they carry the project's types or decide between its
 * overloads; and which views and classes of SwiftUI and UIKit are derived from which, since projects extend those.
 * A member of a protocol stands for its default implementation too.
 */
const text = `
protocol Any {}; protocol AnyObject {}; protocol Sendable {}; protocol Error {}; protocol LocalizedError: Error {}
struct Metatype<T> {}; struct AnyHashable: Hashable {}; enum Never: Error {}; typealias Void = (); struct Hasher {}
protocol Equatable {}; protocol Hashable: Equatable { func hash(into: Hasher) }; protocol Comparable: Equatable {}
protocol Identifiable<ID> { associatedtype ID; var id: ID { get } }
protocol CustomStringConvertible { var description: String { get } }
protocol CustomDebugStringConvertible { var debugDescription: String { get } }
protocol LosslessStringConvertible: CustomStringConvertible { init?(_: String) }
protocol RawRepresentable<RawValue> { associatedtype RawValue; var rawValue: RawValue { get }; init?(rawValue: RawValue) }
protocol CaseIterable { static var allCases: [Self] { get } }
protocol ExpressibleByNilLiteral {}; protocol ExpressibleByBooleanLiteral {}; protocol ExpressibleByIntegerLiteral {}
protocol ExpressibleByFloatLiteral {}; protocol ExpressibleByArrayLiteral {}; protocol ExpressibleByDictionaryLiteral {}
protocol ExpressibleByUnicodeScalarLiteral {}
protocol ExpressibleByExtendedGraphemeClusterLiteral: ExpressibleByUnicodeScalarLiteral {}
protocol ExpressibleByStringLiteral: ExpressibleByExtendedGraphemeClusterLiteral {}
protocol ExpressibleByStringInterpolation: ExpressibleByStringLiteral {}
protocol TextOutputStream { func write(_: String) }; protocol RandomNumberGenerator { func next() -> UInt64 }

protocol Encodable { func encode(to: Encoder) }; protocol Decodable { init(from: Decoder) }
typealias Codable = Encodable & Decodable
protocol CodingKey { var stringValue: String { get }; var intValue: Int? { get } }
protocol Encoder {
  var codingPath: [CodingKey] { get }; func container<K>(keyedBy: K.Type) -> KeyedEncodingContainer<K>
  func unkeyedContainer() -> UnkeyedEncodingContainer; func singleValueContainer() -> SingleValueEncodingContainer
}
protocol Decoder {
  var codingPath: [CodingKey] { get }; func container<K>(keyedBy: K.Type) -> KeyedDecodingContainer<K>
  func unkeyedContainer() -> UnkeyedDecodingContainer; func singleValueContainer() -> SingleValueDecodingContainer
}
protocol KeyedEncodingContainerProtocol { associatedtype Key; func encode<T: Encodable>(_: T, forKey: Key); func encodeIfPresent<T: Encodable>(_: T?, forKey: Key) }
protocol KeyedDecodingContainerProtocol {
  associatedtype Key; var allKeys: [Key] { get }; func contains(_: Key) -> Bool
  func decode<T: Decodable>(_: T.Type, forKey: Key) -> T; func decodeIfPresent<T: Decodable>(_: T.Type, forKey: Key) -> T?
  func nestedContainer<K>(keyedBy: K.Type, forKey: Key) -> KeyedDecodingContainer<K>
}
struct KeyedEncodingContainer<Key>: KeyedEncodingContainerProtocol {}; struct KeyedDecodingContainer<Key>: KeyedDecodingContainerProtocol {}
protocol UnkeyedEncodingContainer { func encode<T: Encodable>(_: T) }; protocol SingleValueEncodingContainer { func encode<T: Encodable>(_: T) }
protocol UnkeyedDecodingContainer { func decode<T: Decodable>(_: T.Type) -> T; func decodeIfPresent<T: Decodable>(_: T.Type) -> T? }
protocol SingleValueDecodingContainer { func decode<T: Decodable>(_: T.Type) -> T }
class JSONDecoder { func decode<T: Decodable>(_: T.Type, from: Data) -> T {} }; class JSONEncoder { func encode<T: Encodable>(_: T) -> Data {} }
class PropertyListDecoder { func decode<T: Decodable>(_: T.Type, from: Data) -> T {} }

protocol AdditiveArithmetic: Equatable { static var zero: Self { get } }
protocol Numeric: AdditiveArithmetic, ExpressibleByIntegerLiteral {}; protocol SignedNumeric: Numeric {}
protocol Strideable: Comparable { associatedtype Stride; func advanced(by: Stride) -> Self; func distance(to: Self) -> Stride }
protocol BinaryInteger: Numeric, Hashable, Strideable, CustomStringConvertible {
  typealias Stride = Int; init<T: BinaryInteger>(_: T); init<T: BinaryFloatingPoint>(_: T); func isMultiple(of: Self) -> Bool
}
protocol FixedWidthInteger: BinaryInteger, LosslessStringConvertible, Codable, CVarArg { static var max: Self { get }; static var min: Self { get }; static var bitWidth: Int { get } }
protocol SignedInteger: BinaryInteger, SignedNumeric {}; protocol UnsignedInteger: BinaryInteger {}; protocol CVarArg {}
protocol FloatingPoint: SignedNumeric, Strideable, Hashable { static var pi: Self { get }; static var infinity: Self { get }; func rounded(_: Any = 0) -> Self }
protocol BinaryFloatingPoint: FloatingPoint, ExpressibleByFloatLiteral, LosslessStringConvertible, Codable, CVarArg { init<T: BinaryInteger>(_: T); init<T: BinaryFloatingPoint>(_: T) }
struct Int: FixedWidthInteger, SignedInteger {}; struct Int8: FixedWidthInteger, SignedInteger {}; struct Int16: FixedWidthInteger, SignedInteger {}
struct Int32: FixedWidthInteger, SignedInteger {}; struct Int64: FixedWidthInteger, SignedInteger {}; struct UInt: FixedWidthInteger, UnsignedInteger {}
struct UInt8: FixedWidthInteger, UnsignedInteger {}; struct UInt16: FixedWidthInteger, UnsignedInteger {}; struct UInt32: FixedWidthInteger, UnsignedInteger {}
struct UInt64: FixedWidthInteger, UnsignedInteger {}; struct Double: BinaryFloatingPoint {}; struct Float: BinaryFloatingPoint {}; struct CGFloat: BinaryFloatingPoint {}
typealias TimeInterval = Double; typealias CInt = Int32; typealias CChar = Int8; typealias AnyClass = AnyObject.Type
struct Bool: Hashable, Codable, ExpressibleByBooleanLiteral, LosslessStringConvertible {}

enum Optional<Wrapped>: ExpressibleByNilLiteral, Hashable, Codable {
  case none, some(Wrapped)
  func map<U>(_: (Wrapped) -> U) -> U? {}
  func flatMap<U>(_: (Wrapped) -> U?) -> U? {}
}
enum Result<Success, Failure>: Hashable {
  case success(Success), failure(Failure)
  init(catching: () -> Success) where Failure == Error {}
  func get() -> Success {}
  func map<U>(_: (Success) -> U) -> Result<U, Failure> {}
  func flatMap<U>(_: (Success) -> Result<U, Failure>) -> Result<U, Failure> {}
  func mapError<E>(_: (Failure) -> E) -> Result<Success, E> {}
  func flatMapError<E>(_: (Failure) -> Result<Success, E>) -> Result<Success, E> {}
}
class AnyKeyPath {}; class PartialKeyPath<Root>: AnyKeyPath {}; class KeyPath<Root, Value>: PartialKeyPath<Root> {}
class WritableKeyPath<Root, Value>: KeyPath<Root, Value> {}; class ReferenceWritableKeyPath<Root, Value>: WritableKeyPath<Root, Value> {}

protocol IteratorProtocol<Element> { associatedtype Element; func next() -> Element? }
protocol Sequence<Element> {
  associatedtype Element; associatedtype Iterator: IteratorProtocol = AnyIterator<Element>
  func makeIterator() -> Iterator; var lazy: LazySequence<Self> { get }; var underestimatedCount: Int { get }
  func map<T>(_: (Element) -> T) -> [T]; func compactMap<T>(_: (Element) -> T?) -> [T]; func flatMap<S: Sequence>(_: (Element) -> S) -> [S.Element]
  func filter(_: (Element) -> Bool) -> [Element]; func forEach(_: (Element) -> Void); func first(where: (Element) -> Bool) -> Element?
  func reduce<R>(_: R, _: (R, Element) -> R) -> R; func reduce<R>(into: R, _: (R, Element) -> Void) -> R
  func contains(_: Element) -> Bool; func contains(where: (Element) -> Bool) -> Bool; func allSatisfy(_: (Element) -> Bool) -> Bool
  func count(where: (Element) -> Bool) -> Int; func enumerated() -> EnumeratedSequence<Self>
  func sorted() -> [Element]; func sorted(by: (Element, Element) -> Bool) -> [Element]; func reversed() -> [Element]; func shuffled() -> [Element]
  func min() -> Element?; func min(by: (Element, Element) -> Bool) -> Element?; func max() -> Element?; func max(by: (Element, Element) -> Bool) -> Element?
  func prefix(_: Int) -> [Element]; func prefix(while: (Element) -> Bool) -> [Element]; func suffix(_: Int) -> [Element]
  func dropFirst(_: Int = 1) -> [Element]; func dropLast(_: Int = 1) -> [Element]; func drop(while: (Element) -> Bool) -> [Element]
  func starts<S: Sequence>(with: S) -> Bool; func elementsEqual<S: Sequence>(_: S) -> Bool
  func elementsEqual<S: Sequence>(_: S, by: (Element, S.Element) -> Bool) -> Bool
}
extension Sequence where Element: StringProtocol { func joined(separator: String = "") -> String {} }
extension Sequence where Element: Sequence { func joined() -> [Element.Element] {} }
protocol Collection<Element>: Sequence where SubSequence.Element == Element, SubSequence.Index == Index, SubSequence.SubSequence == SubSequence {
  associatedtype Index; associatedtype SubSequence: Collection = Slice<Self>
  var startIndex: Index { get }; var endIndex: Index { get }; var indices: Range<Index> { get }
  var count: Int { get }; var isEmpty: Bool { get }; var first: Element? { get }
  subscript(_: Index) -> Element { get }; subscript<R: RangeExpression>(_: R) -> SubSequence { get }
  func index(after: Index) -> Index; func index(_: Index, offsetBy: Int) -> Index; func index(_: Index, offsetBy: Int, limitedBy: Index) -> Index?
  func formIndex(after: Index); func formIndex(_: Index, offsetBy: Int); func formIndex(_: Index, offsetBy: Int, limitedBy: Index) -> Bool
  func distance(from: Index, to: Index) -> Int; func randomElement() -> Element?
  func firstIndex(of: Element) -> Index?; func firstIndex(where: (Element) -> Bool) -> Index?
  func prefix(_: Int) -> SubSequence; func prefix(while: (Element) -> Bool) -> SubSequence; func prefix(upTo: Index) -> SubSequence; func prefix(through: Index) -> SubSequence
  func suffix(_: Int) -> SubSequence; func suffix(from: Index) -> SubSequence; func drop(while: (Element) -> Bool) -> SubSequence
  func dropFirst(_: Int = 1) -> SubSequence; func dropLast(_: Int = 1) -> SubSequence; func popFirst() -> Element?
  func split(separator: Element, maxSplits: Int = 0, omittingEmptySubsequences: Bool = true) -> [SubSequence]
  func split(maxSplits: Int = 0, omittingEmptySubsequences: Bool = true, whereSeparator: (Element) -> Bool) -> [SubSequence]
}
protocol BidirectionalCollection<Element>: Collection {
  var last: Element? { get }; func last(where: (Element) -> Bool) -> Element?; func index(before: Index) -> Index; func formIndex(before: Index)
  func lastIndex(of: Element) -> Index?; func lastIndex(where: (Element) -> Bool) -> Index?
}
protocol RandomAccessCollection<Element>: BidirectionalCollection {}
protocol MutableCollection<Element>: Collection {
  func sort(); func sort(by: (Element, Element) -> Bool); func swapAt(_: Index, _: Index); func reverse(); func partition(by: (Element) -> Bool) -> Index
}
protocol RangeReplaceableCollection<Element>: Collection {
  init(); init<S: Sequence>(_: S) where S.Element == Element; init(repeating: Element, count: Int)
  func append(_: Element); func append<S: Sequence>(contentsOf: S) where S.Element == Element; func reserveCapacity(_: Int)
  func insert(_: Element, at: Index); func insert<S: Sequence>(contentsOf: S, at: Index); func filter(_: (Element) -> Bool) -> Self
  func remove(at: Index) -> Element; func removeFirst() -> Element; func removeLast() -> Element; func popLast() -> Element?
  func removeFirst(_: Int); func removeLast(_: Int); func removeAll(keepingCapacity: Bool = false); func removeAll(where: (Element) -> Bool)
}
protocol LazySequenceProtocol: Sequence {}; protocol LazyCollectionProtocol: Collection, LazySequenceProtocol {}
struct LazySequence<Base: Sequence>: LazyCollectionProtocol, BidirectionalCollection { typealias Element = Base.Element }
struct EnumeratedSequence<Base: Sequence>: Sequence { typealias Element = (offset: Int, element: Base.Element) }
struct Zip2Sequence<A: Sequence, B: Sequence>: Sequence { typealias Element = (A.Element, B.Element) }
struct Slice<Base: Collection>: RandomAccessCollection { typealias Element = Base.Element; typealias Index = Base.Index; typealias SubSequence = Self }
struct AnyIterator<Element>: IteratorProtocol, Sequence { init(_: () -> Element?) {} }
struct AnySequence<Element>: Sequence { init<S: Sequence>(_: S) where S.Element == Element {} }
struct AnyCollection<Element>: Collection { init<S: Sequence>(_: S) where S.Element == Element {} }
struct IndexingIterator<Base: Collection>: IteratorProtocol, Sequence { typealias Element = Base.Element }
struct Array<Element>: RandomAccessCollection, MutableCollection, RangeReplaceableCollection, ExpressibleByArrayLiteral, Hashable, Codable, CustomStringConvertible {
  typealias Index = Int; typealias SubSequence = ArraySlice<Element>
}
struct ArraySlice<Element>: RandomAccessCollection, MutableCollection, RangeReplaceableCollection, ExpressibleByArrayLiteral, Hashable { typealias Index = Int; typealias SubSequence = Self }
struct ContiguousArray<Element>: RandomAccessCollection, MutableCollection, RangeReplaceableCollection, ExpressibleByArrayLiteral, Hashable { typealias Index = Int }
protocol SetAlgebra<Element>: Equatable, ExpressibleByArrayLiteral {
  associatedtype Element; init(); init<S: Sequence>(_: S) where S.Element == Element; var isEmpty: Bool { get }
  func contains(_: Element) -> Bool; func insert(_: Element) -> (inserted: Bool, memberAfterInsert: Element); func remove(_: Element) -> Element?
  func union(_: Self) -> Self; func intersection(_: Self) -> Self; func subtracting(_: Self) -> Self; func formUnion(_: Self); func subtract(_: Self)
}
protocol OptionSet: SetAlgebra, RawRepresentable { typealias Element = Self }
struct Set<Element>: Collection, SetAlgebra, Hashable, Codable {
  func filter(_: (Element) -> Bool) -> Self {}; func union(_: Any) -> Self {}; func intersection(_: Any) -> Self {}; func subtracting(_: Any) -> Self {}
  func contains(_: Element) -> Bool {}; func removeFirst() -> Element {}
}
struct Dictionary<Key, Value>: Collection, ExpressibleByDictionaryLiteral, Hashable, Codable {
  typealias Element = (key: Key, value: Value); struct Index {}; var keys: AnyCollection<Key>; var values: AnyCollection<Value>
  init() {}; init<S: Sequence>(uniqueKeysWithValues: S) where S.Element == (Key, Value) {}
  init<S: Sequence>(_: S, uniquingKeysWith: (Value, Value) -> Value) where S.Element == (Key, Value) {}
  init<S: Sequence>(grouping: S, by: (S.Element) -> Key) where Value == [S.Element] {}
  subscript(_: Key) -> Value? { get }; subscript(_: Key, default: Value) -> Value { get }
  func mapValues<T>(_: (Value) -> T) -> [Key: T] {}; func compactMapValues<T>(_: (Value) -> T?) -> [Key: T] {}; func filter(_: (Element) -> Bool) -> Self {}
  func updateValue(_: Value, forKey: Key) -> Value? {}; func removeValue(forKey: Key) -> Value? {}; func removeAll(keepingCapacity: Bool = false) {}
  func merge(_: Any, uniquingKeysWith: (Value, Value) -> Value) {}; func merging(_: Any, uniquingKeysWith: (Value, Value) -> Value) -> Self {}
}
protocol RangeExpression<Bound> { associatedtype Bound; func contains(_: Bound) -> Bool; func relative(to: Any) -> Range<Bound> }
struct Range<Bound>: RangeExpression, RandomAccessCollection, Hashable { typealias Element = Bound; typealias Index = Bound; typealias SubSequence = Self; var lowerBound, upperBound: Bound }
struct ClosedRange<Bound>: RangeExpression, RandomAccessCollection, Hashable { typealias Element = Bound; var lowerBound, upperBound: Bound }
struct PartialRangeFrom<Bound>: RangeExpression, Sequence { typealias Element = Bound }; struct PartialRangeUpTo<Bound>: RangeExpression {}
struct UnsafePointer<Pointee> { var pointee: Pointee; subscript(_: Int) -> Pointee { get } }
struct UnsafeMutablePointer<Pointee> { var pointee: Pointee; subscript(_: Int) -> Pointee { get } }
struct UnsafeBufferPointer<Element>: RandomAccessCollection { typealias Index = Int; var baseAddress: UnsafePointer<Element>? }
struct UnsafeMutableBufferPointer<Element>: RandomAccessCollection, MutableCollection { typealias Index = Int; var baseAddress: UnsafeMutablePointer<Element>? }
struct Unmanaged<Instance> {
  static func fromOpaque(_: Any) -> Self {}; static func passRetained(_: Instance) -> Self {}; static func passUnretained(_: Instance) -> Self {}
  func takeUnretainedValue() -> Instance {}; func takeRetainedValue() -> Instance {}
}

struct Character: Hashable, Comparable, ExpressibleByExtendedGraphemeClusterLiteral, CustomStringConvertible { func lowercased() -> String {}; func uppercased() -> String {} }
struct StaticString: ExpressibleByStringLiteral, CustomStringConvertible {}
protocol StringProtocol: BidirectionalCollection, Hashable, Comparable, ExpressibleByStringInterpolation, LosslessStringConvertible, TextOutputStream {
  typealias Element = Character; typealias Index = String.Index; typealias SubSequence = Substring
  var utf8: AnyCollection<UInt8> { get }; var capitalized: String { get }
  func lowercased() -> String; func uppercased() -> String; func hasPrefix(_: String) -> Bool; func hasSuffix(_: String) -> Bool
  func contains<S: StringProtocol>(_: S) -> Bool; func components(separatedBy: Any) -> [String]; func trimmingCharacters(in: CharacterSet) -> String
  func replacingOccurrences(of: String, with: String, options: Any = 0, range: Any = 0) -> String; func appending(_: String) -> String
  func data(using: String.Encoding, allowLossyConversion: Bool = false) -> Data?; func range(of: String, options: Any = 0, range: Any = 0) -> Range<Index>?
}
struct String: StringProtocol, RangeReplaceableCollection, Codable, CVarArg, CustomDebugStringConvertible {
  struct Index: Comparable {}; init<T: LosslessStringConvertible>(_: T) {}; init(_: Character) {}; init(describing: Any) {}; init(reflecting: Any) {}
  init(repeating: String, count: Int) {}; init?(data: Data, encoding: Encoding) {}; func append(_: String) {}
}
struct Substring: StringProtocol, RangeReplaceableCollection {}
struct Data: RandomAccessCollection, MutableCollection, RangeReplaceableCollection, Hashable, Codable { typealias Element = UInt8; typealias Index = Int; typealias SubSequence = Data; func append(_: Data) {} }
struct Date: Hashable, Comparable, Codable { static var now: Date; func addingTimeInterval(_: Double) -> Date {}; func timeIntervalSince(_: Date) -> Double {}; var timeIntervalSince1970, timeIntervalSinceNow: Double }
struct Locale: Hashable { static var current: Locale; static var preferredLanguages: [String]; var identifier: String }
struct UUID: Hashable, Codable { var uuidString: String }
struct URL: Hashable, Codable {
  init?(string: String) {}; var absoluteString, path, lastPathComponent, pathExtension: String; var host, scheme, query: String?
  func appendingPathComponent(_: String, isDirectory: Bool = false) -> URL {}; func appendingPathExtension(_: String) -> URL {}; func deletingLastPathComponent() -> URL {}
}
struct URLRequest: Hashable { var url: URL?; var httpMethod: String?; var httpBody: Data?; var allHTTPHeaderFields: [String: String]? }
struct Mirror { typealias Child = (label: String?, value: Any); var children: AnyCollection<Child> }

func type<T>(of: T) -> T.Type {}; func min<T: Comparable>(_: T, _: T, _: T...) -> T {}; func max<T: Comparable>(_: T, _: T, _: T...) -> T {}; func abs<T: Comparable>(_: T) -> T {}
func zip<A: Sequence, B: Sequence>(_: A, _: B) -> Zip2Sequence<A, B> {}; func swap<T>(_: T, _: T) {}; func repeatElement<T>(_: T, count: Int) -> [T] {}
func stride<T>(from: T, to: T, by: Any) -> AnySequence<T> {}; func stride<T>(from: T, through: T, by: Any) -> AnySequence<T> {}
func sequence<T>(first: T, next: (T) -> T?) -> AnySequence<T> {}; func print(_: Any..., separator: String = "", terminator: String = "") {}
func unsafeBitCast<T>(_: Any, to: T.Type) -> T {}; func unsafeDowncast<T>(_: Any, to: T.Type) -> T {}; func autoreleasepool<R>(invoking: () -> R) -> R {}
func withExtendedLifetime<R>(_: Any, _: () -> R) -> R {}; func withoutActuallyEscaping<F, R>(_: F, do: (F) -> R) -> R {}
func fatalError(_: String = "", file: StaticString = "", line: UInt = 0) -> Never {}

protocol AsyncIteratorProtocol<Element> { associatedtype Element; func next() -> Element? }
protocol AsyncSequence<Element> {
  associatedtype Element; associatedtype AsyncIterator: AsyncIteratorProtocol; func makeAsyncIterator() -> AsyncIterator
  func map<T>(_: (Element) -> T) -> AsyncStream<T>; func compactMap<T>(_: (Element) -> T?) -> AsyncStream<T>; func filter(_: (Element) -> Bool) -> AsyncStream<Element>
}
struct AsyncStream<Element>: AsyncSequence { struct Continuation { func yield(_: Element) {} }; init(_: Element.Type = 0, bufferingPolicy: Any = 0, _: (Continuation) -> Void) {} }
struct AsyncThrowingStream<Element, Failure>: AsyncSequence {}
struct Task<Success, Failure>: Hashable {
  init(priority: TaskPriority? = nil, operation: () -> Success) {}; var value: Success; var result: Result<Success, Failure>
  static func detached(priority: TaskPriority? = nil, operation: () -> Success) -> Self {}
}
struct TaskGroup<Element>: AsyncSequence { func addTask(priority: TaskPriority? = nil, operation: () -> Element) {}; func next() -> Element? {} }
func withTaskGroup<T, R>(of: T.Type, returning: R.Type = 0, body: (TaskGroup<T>) -> R) -> R {}
func withThrowingTaskGroup<T, R>(of: T.Type, returning: R.Type = 0, body: (TaskGroup<T>) -> R) -> R {}
struct CheckedContinuation<T, E> { func resume(returning: T) {}; func resume(with: Result<T, E>) {} }
func withCheckedContinuation<T>(_: (CheckedContinuation<T, Never>) -> Void) -> T {}
func withCheckedThrowingContinuation<T>(_: (CheckedContinuation<T, Error>) -> Void) -> T {}
func withTaskCancellationHandler<T>(operation: () -> T, onCancel: () -> Void) -> T {}
class MainActor { static func run<T>(body: () -> T) -> T {}; static func assumeIsolated<T>(_: () -> T) -> T {} }

protocol NSObjectProtocol {}; class NSObject: NSObjectProtocol, Hashable, CustomStringConvertible {}; class NSError: NSObject, Error {}
protocol NSLocking { func lock(); func unlock(); func withLock<R>(_: () -> R) -> R }; class NSLock: NSObject, NSLocking {}; class NSRecursiveLock: NSObject, NSLocking {}
class DispatchQueue: NSObject {
  static var main: DispatchQueue; static func global(qos: DispatchQoS = 0) -> DispatchQueue {}
  func sync<T>(flags: DispatchWorkItemFlags = 0, execute: () -> T) -> T {}
  func async(group: DispatchGroup? = nil, qos: DispatchQoS = 0, flags: DispatchWorkItemFlags = 0, execute: () -> Void) {}
}
class UserDefaults: NSObject { static var standard: UserDefaults }; class Bundle: NSObject { static var main: Bundle }
class FileManager: NSObject { static var \`default\`: FileManager }; class NotificationCenter: NSObject { static var \`default\`: NotificationCenter }
class URLSession: NSObject { static var shared: URLSession }; class URLResponse: NSObject {}; class HTTPURLResponse: URLResponse {}

class XCTest: NSObject {}; class XCTestCase: XCTest {}
func XCTUnwrap<T>(_: T?, _: String = "", file: StaticString = "", line: UInt = 0) -> T {}
func XCTAssertEqual<T: Equatable>(_: T, _: T, _: String = "", file: StaticString = "", line: UInt = 0) {}
func XCTAssertNotEqual<T: Equatable>(_: T, _: T, _: String = "", file: StaticString = "", line: UInt = 0) {}
func XCTAssertThrowsError<T>(_: T, _: String = "", file: StaticString = "", line: UInt = 0, _: (Error) -> Void = {}) {}
macro require<T>(_: T?, _: String = "") -> T

protocol View { associatedtype Body: View; var body: Body { get } }; protocol Shape: View {}; protocol ViewModifier { typealias Content = View; func body(content: Content) -> View }
struct Text: View {}; struct Image: View {}; struct Color: View, Hashable {}; struct Button: View {}; struct Label: View {}; struct Link: View {}; struct Menu: View {}
struct VStack: View {}; struct HStack: View {}; struct ZStack: View {}; struct LazyVStack: View {}; struct LazyHStack: View {}; struct LazyVGrid: View {}; struct LazyHGrid: View {}
struct Group: View {}; struct Section: View {}; struct Form: View {}; struct ScrollView: View {}; struct Spacer: View {}; struct Divider: View {}; struct EmptyView: View {}
struct NavigationStack: View {}; struct NavigationView: View {}; struct NavigationSplitView: View {}; struct NavigationLink: View {}; struct TabView: View {}; struct AnyView: View {}
struct TextField: View {}; struct SecureField: View {}; struct TextEditor: View {}; struct Toggle: View {}; struct Picker: View {}; struct Slider: View {}; struct ProgressView: View {}
struct GeometryReader: View {}; struct AsyncImage: View {}; struct Rectangle: Shape {}; struct RoundedRectangle: Shape {}; struct Circle: Shape {}; struct Capsule: Shape {}
struct ForEach: View { init<S: Sequence>(_: S, id: KeyPath<S.Element, Any> = 0, content: (S.Element) -> View) {} }
struct List: View { init<S: Sequence>(_: S, id: KeyPath<S.Element, Any> = 0, selection: Any = 0, rowContent: (S.Element) -> View) {} }
struct Binding<Value> { var wrappedValue: Value; var projectedValue: Binding<Value> }; struct State<Value> { var projectedValue: Binding<Value> }
struct Environment<Value> { var wrappedValue: Value; init(_: Value.Type) {}; init(_: KeyPath<EnvironmentValues, Value>) {} }
class UIResponder: NSObject {}; class UIApplication: UIResponder { static var shared: UIApplication }
class UIView: UIResponder { var superview: UIView?; var subviews: [UIView]; var window: UIWindow? }; class UIWindow: UIView { var rootViewController: UIViewController? }
class UILabel: UIView {}; class UIImageView: UIView {}; class UIStackView: UIView {}; class UIControl: UIView {}; class UIButton: UIControl {}; class UITextField: UIControl {}; class UISwitch: UIControl {}
class UIScrollView: UIView {}; class UITextView: UIScrollView {}; class UITableView: UIScrollView {}; class UICollectionView: UIScrollView {}
class UITableViewCell: UIView { var contentView: UIView }; class UITableViewHeaderFooterView: UIView {}; class UICollectionReusableView: UIView {}
class UICollectionViewCell: UICollectionReusableView { var contentView: UIView }
class UIViewController: UIResponder { var view: UIView; var navigationController: UINavigationController?; var parent, presentedViewController, presentingViewController: UIViewController? }
class UITableViewController: UIViewController { var tableView: UITableView }; class UICollectionViewController: UIViewController { var collectionView: UICollectionView }
class UINavigationController: UIViewController {}; class UITabBarController: UIViewController {}; class UISplitViewController: UIViewController {}; class UIAlertController: UIViewController {}
class NSResponder: NSObject {}; class NSView: NSResponder {}; class NSControl: NSView {}; class NSButton: NSControl {}; class NSTextField: NSControl {}
class NSViewController: NSResponder { var view: NSView }; class NSWindow: NSResponder {}; class NSWindowController: NSResponder { var window: NSWindow? }
`;

export const prelude = { path: `${PRELUDE_FOLDER}swift.swift`, text };
