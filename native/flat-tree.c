// Parses a string with tree-sitter and returns the whole syntax tree as one Uint32Array.
// languages/syntax/tree.ts describes the layout, and languages/syntax/wasm.ts fills the same array without this addon.
#include <node_api.h>
#include <time.h>

#include "arena.h"

// A tree never leaves its thread, so its counts of references need not be atomic.
#define TREE_SITTER_ATOMIC_H_
#define atomic_load(pointer) (*(pointer))
#define atomic_inc(pointer) (++*(uint32_t *)(pointer))
#define atomic_dec(pointer) (--*(uint32_t *)(pointer))

#include "lib.c"

#include "driver.h"

enum { WORDS = 5, HEAD = 0, START = 1, END = 2, SIZE = 3, PARENT = 4 };
#define MISSING_BIT (1u << 30)
#define CUT_BIT (1u << 29)

typedef struct { const char *bytes; uint32_t length; } Source;

static const char *read_source(void *payload, uint32_t offset, TSPoint point, uint32_t *length) {
  const Source *source = payload;
  *length = offset < source->length ? source->length - offset : 0;
  return *length ? source->bytes + offset : "";
}

static double milliseconds(void) {
  struct timespec now;
  clock_gettime(CLOCK_MONOTONIC, &now);
  return now.tv_sec * 1e3 + now.tv_nsec / 1e6;
}

static bool past_deadline(TSParseState *state) { return milliseconds() > *(double *)state->payload; }

// A subtree whose children are being written. Hidden subtrees have no node: their children go to the node above.
typedef struct {
  Subtree subtree;
  uint32_t child, structural_child, offset, node, depth;
  TSFieldId field;
  bool is_visible;
} Frame;

static TSFieldId field_of_child(const TSLanguage *language, const Frame *parent) {
  const TSFieldMapEntry *entry, *end;
  ts_language_field_map(language, parent->subtree.ptr->production_id, &entry, &end);
  for (; entry < end; entry++) {
    if (!entry->inherited && entry->child_index == parent->structural_child) return entry->field_id;
  }
  return parent->is_visible ? 0 : parent->field;
}

static void write_node(uint32_t *entry, uint32_t head, Subtree subtree, uint32_t offset, uint32_t parent) {
  entry[HEAD] = head | (ts_subtree_missing(subtree) ? MISSING_BIT : 0);
  entry[START] = (offset + ts_subtree_padding(subtree).bytes) / 2;
  entry[END] = (offset + ts_subtree_total_bytes(subtree)) / 2;
  entry[SIZE] = 1;
  entry[PARENT] = parent;
}

// Writes the nodes in pre-order, leaving out those below `max_depth`, and returns how many it wrote.
// It gives what a TSTreeCursor would, in a third of the time.
__attribute__((noinline, flatten)) static uint32_t flatten(const TSLanguage *language, Subtree root, uint32_t max_depth, uint32_t *words) {
  uint32_t count = 1;
  write_node(words, ts_language_public_symbol(language, ts_subtree_symbol(root)), root, 0, 0);
  Array(Frame) stack = array_new();
  if (max_depth > 0) array_push(&stack, ((Frame){.subtree = root, .is_visible = true}));

  while (stack.size > 0) {
    Frame *parent = array_back(&stack);
    if (parent->child == ts_subtree_child_count(parent->subtree)) {
      if (parent->is_visible) words[(size_t)parent->node * WORDS + SIZE] = count - parent->node;
      stack.size--;
      continue;
    }
    Frame frame = {.subtree = ts_subtree_children(parent->subtree)[parent->child++], .offset = parent->offset,
                   .node = parent->node, .depth = parent->depth};
    TSSymbol alias = 0;
    parent->offset += ts_subtree_total_bytes(frame.subtree);
    if (!ts_subtree_extra(frame.subtree)) {
      alias = ts_language_alias_at(language, parent->subtree.ptr->production_id, parent->structural_child);
      frame.field = field_of_child(language, parent);
      parent->structural_child++;
    }
    bool descends = ts_subtree_visible_child_count(frame.subtree) > 0;
    if ((frame.is_visible = alias || ts_subtree_visible(frame.subtree))) {
      uint32_t head = ts_language_public_symbol(language, alias ? alias : ts_subtree_symbol(frame.subtree));
      if (++frame.depth == max_depth && descends) head |= CUT_BIT, descends = false;
      write_node(words + (size_t)count * WORDS, head | (uint32_t)frame.field << 16, frame.subtree, frame.offset, frame.node);
      frame.node = count++;
    }
    if (descends) array_push(&stack, frame);
  }
  return count;
}

static const TSLanguage *language_argument(napi_env env, napi_value value) {
  TSLanguage *language = NULL;
  if (napi_get_value_external(env, value, (void **)&language) == napi_ok && language &&
      language->abi_version >= TREE_SITTER_MIN_COMPATIBLE_LANGUAGE_VERSION &&
      language->abi_version <= TREE_SITTER_LANGUAGE_VERSION) {
    return language;
  }
  napi_throw_type_error(env, NULL, "not a grammar that this version of tree-sitter can use");
  return NULL;
}

static _Thread_local uint32_t scanner_bytes;
static void *scanner_state(void) { return or_abort(calloc(1, scanner_bytes)); }

// A copy of a grammar whose scanner gets its state from here. An older grammar lacks the last fields.
static const TSLanguage *with_scanner_state(const TSLanguage *language, TSLanguage *copy) {
  memset(copy, 0, sizeof *copy);
  memcpy(copy, language, language->abi_version < 15 ? offsetof(TSLanguage, name) : sizeof *copy);
  copy->external_scanner.create = scanner_state;
  return copy;
}

// parse(grammar, text, timeoutMs, maxDepth, scannerBytes): the flat tree, or null after the timeout.
static napi_value parse(napi_env env, napi_callback_info info) {
  size_t argc = 5, units = 0;
  napi_value argv[5], result;
  double deadline = 0;
  uint32_t max_depth = 0;
  napi_get_cb_info(env, info, &argc, argv, NULL, NULL);
  const TSLanguage *language = language_argument(env, argv[0]);
  if (!language) return NULL;
  napi_get_value_string_utf16(env, argv[1], NULL, 0, &units);
  char16_t *text = arena_malloc((units + 1) * 2);
  napi_get_value_string_utf16(env, argv[1], text, units + 1, &units);
  napi_get_value_double(env, argv[2], &deadline);
  napi_get_value_uint32(env, argv[3], &max_depth);
  deadline += milliseconds();
  TSLanguage copy;
  if (napi_get_value_uint32(env, argv[4], &scanner_bytes) == napi_ok) language = with_scanner_state(language, &copy);

  Source source = {(const char *)text, (uint32_t)units * 2};
  TSInput input = {.payload = &source, .read = read_source, .encoding = TSInputEncodingUTF16LE};
  TSParseOptions options = {&deadline, past_deadline};
  TSParser *parser = ts_parser_new();
  ts_parser_set_language(parser, language);
  Subtree root;
  if (max_depth > 0) {
    root = drive(parser, input, options);
  } else {
    // Without a tree to read, this is the benchmarks' floor, which is tree-sitter's own way.
    TSTree *tree = ts_parser_parse_with_options(parser, NULL, input, options);
    root = tree ? tree->root : NULL_SUBTREE;
  }

  napi_get_null(env, &result);
  if (root.ptr) {
    size_t capacity = ts_subtree_visible_descendant_count(root) + 1;
    napi_value buffer;
    void *words;
    if (napi_create_arraybuffer(env, capacity * WORDS * 4, &words, &buffer) == napi_ok) {
      napi_create_typedarray(env, napi_uint32_array, (size_t)flatten(language, root, max_depth, words) * WORDS, buffer, 0, &result);
    }
  }
  // A grammar's scanner allocates outside the arena.
  ts_parser__external_scanner_destroy(parser);
  arena_release();
  return result;
}

static void set_string(napi_env env, napi_value array, uint32_t index, const char *text) {
  napi_value value;
  napi_create_string_utf8(env, text ? text : "", NAPI_AUTO_LENGTH, &value);
  napi_set_element(env, array, index, value);
}

// describe(grammar): { types, named, fields }, each indexed by id.
static napi_value describe(napi_env env, napi_callback_info info) {
  size_t argc = 1;
  napi_value grammar, types, named, fields, flag, result;
  napi_get_cb_info(env, info, &argc, &grammar, NULL, NULL);
  const TSLanguage *language = language_argument(env, grammar);
  if (!language) return NULL;
  napi_create_array(env, &types);
  napi_create_array(env, &named);
  napi_create_array(env, &fields);
  for (uint32_t id = 0; id < ts_language_symbol_count(language); id++) {
    set_string(env, types, id, ts_language_symbol_name(language, id));
    napi_get_boolean(env, ts_language_symbol_type(language, id) == TSSymbolTypeRegular, &flag);
    napi_set_element(env, named, id, flag);
  }
  for (uint32_t id = 0; id <= ts_language_field_count(language); id++) {
    set_string(env, fields, id, ts_language_field_name_for_id(language, id));
  }
  napi_create_object(env, &result);
  napi_set_named_property(env, result, "types", types);
  napi_set_named_property(env, result, "named", named);
  napi_set_named_property(env, result, "fields", fields);
  return result;
}

NAPI_MODULE_INIT() {
  napi_add_env_cleanup_hook(env, arena_close, NULL);
  napi_add_env_cleanup_hook(env, forget_lookups, NULL);
  napi_property_descriptor functions[] = {{.utf8name = "parse", .method = parse}, {.utf8name = "describe", .method = describe}};
  napi_define_properties(env, exports, 2, functions);
  return exports;
}
