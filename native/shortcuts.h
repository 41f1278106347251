// Shortcuts through tree-sitter's hottest paths, which change no result. They rely on the internals of the one
// version of the library that package.json allows; the tests compare their trees with those of the WASM build.
#include <pthread.h>

// A grammar keeps most states of its parse table as lists to be searched. This copy has every state as a row.
typedef struct DenseLanguage {
  TSLanguage language;
  const TSLanguage *original;
  struct DenseLanguage *next;
} DenseLanguage;

static _Thread_local const TSLanguage *scanning;

// A grammar's scanner is given its state anew before each token, and may allocate for that. Mostly it has it already.
static void restore_if_changed(void *scanner, const char *state, unsigned length) {
  char current[TREE_SITTER_SERIALIZATION_BUFFER_SIZE];
  // A scanner cuts a long state short, and reads an empty one as the order to start afresh.
  bool is_same = length > 0 && length < 255 && scanning->external_scanner.serialize(scanner, current) == length &&
                 memcmp(current, state, length) == 0;
  if (!is_same) scanning->external_scanner.deserialize(scanner, state, length);
}

static DenseLanguage *expand(const TSLanguage *original) {
  DenseLanguage *dense = ts_calloc_default(1, sizeof(DenseLanguage));
  // The struct of an older grammar ends before the fields that came with reserved words.
  bool is_older = original->abi_version < LANGUAGE_VERSION_WITH_RESERVED_WORDS;
  memcpy(&dense->language, original, is_older ? offsetof(TSLanguage, name) : sizeof(TSLanguage));
  size_t width = original->symbol_count;
  uint16_t *table = ts_calloc_default(original->state_count * width, sizeof(uint16_t));
  memcpy(table, original->parse_table, original->large_state_count * width * sizeof(uint16_t));
  for (uint32_t state = original->large_state_count; state < original->state_count; state++) {
    const uint16_t *list = original->small_parse_table + original->small_parse_table_map[state - original->large_state_count];
    for (uint16_t groups = *list++; groups > 0; groups--) {
      uint16_t value = *list++;
      for (uint16_t symbols = *list++; symbols > 0; symbols--) table[state * width + *list++] = value;
    }
  }
  dense->language.parse_table = table;
  dense->language.large_state_count = original->state_count;
  dense->language.external_scanner.deserialize = restore_if_changed;
  dense->original = original;
  return dense;
}

// The copies last as long as the process, and its threads share them.
static const TSLanguage *with_dense_table(const TSLanguage *original) {
  static pthread_mutex_t lock = PTHREAD_MUTEX_INITIALIZER;
  static DenseLanguage *copies;
  pthread_mutex_lock(&lock);
  DenseLanguage *dense = copies;
  while (dense && dense->original != original) dense = dense->next;
  if (!dense) {
    dense = expand(original);
    dense->next = copies;
    copies = dense;
  }
  pthread_mutex_unlock(&lock);
  return &dense->language;
}

// Steps from one ordinary character to the next within a line. The whole text is one chunk, in one range.
static void advance_in_place(TSLexer *data, bool skip) {
  Lexer *lexer = (Lexer *)data;
  uint32_t next = lexer->current_position.bytes + 2 - lexer->chunk_start;
  bool is_plain = lexer->chunk && next < lexer->chunk_size && lexer->lookahead_size == 2 && data->lookahead != '\n' &&
                  data->lookahead != BYTE_ORDER_MARK;
  uint16_t unit = is_plain ? *(const uint16_t *)(lexer->chunk + next) : 0xd800;
  if (unit >= 0xd800) return ts_lexer__advance(data, skip);
  ts_lexer__increment_column_data(lexer);
  lexer->current_position.extent.column += 2;
  lexer->current_position.bytes += 2;
  if (skip) lexer->token_start_position = lexer->current_position;
  data->lookahead = unit;
}

static void take_shortcuts(TSParser *parser, const TSLanguage *language) {
  scanning = language;
  ts_parser_set_language(parser, with_dense_table(language));
  parser->lexer.data.advance = advance_in_place;
}
