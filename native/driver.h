// Drives tree-sitter's parser. Its own step keeps several versions of the stack, for ambiguities and errors, and pays for
// that at every token. Most tokens leave no choice, and are taken here as a plain LR parser would, with the same result.
// It calls the library's private functions: after a change to it or to the library, run `make check-trees`.

enum { MOST_REDUCTIONS = 32 };

typedef struct {
  TSParseAction action;
  uint32_t children;
} Reduction;

// All that one token does to the stack.
typedef struct {
  Reduction reductions[MOST_REDUCTIONS];
  uint32_t count;
  TSStateId state;
  TSParseAction shift;
} Plan;

// Most states of a grammar keep their actions as a list, which the library searches for each token. This keeps the answers.
enum { REMEMBERED_BITS = 13 };
typedef struct { uint32_t question; uint16_t answer; } Lookup;
typedef struct { const uint16_t *table; Lookup lookups[1 << REMEMBERED_BITS]; } Remembered;
static _Thread_local Remembered *remembered;

static void forget_lookups(void *unused) { free(remembered), remembered = NULL; }

static Lookup *lookups_for(const TSLanguage *language) {
  if (!remembered) remembered = or_abort(calloc(1, sizeof *remembered));
  if (remembered->table != language->parse_table) memset(remembered, 0, sizeof *remembered);
  remembered->table = language->parse_table;
  return remembered->lookups;
}

static inline uint16_t look_up(const TSLanguage *language, Lookup *lookups, TSStateId state, TSSymbol symbol) {
  uint32_t question = (uint32_t)state << 16 | symbol;
  Lookup *known = &lookups[question * 0x9e3779b1u >> (32 - REMEMBERED_BITS)];
  // An empty slot stands for the end of the text in the state of error, which is never asked for.
  if (known->question != question) *known = (Lookup){question, ts_language_lookup(language, state, symbol)};
  return known->answer;
}

// The library's step to the next character, for one that is neither the first nor near the end nor half of a pair.
static void advance_quickly(TSLexer *data, bool skip) {
  Lexer *lexer = (Lexer *)data;
  uint32_t next = lexer->current_position.bytes + 2;
  bool is_plain = lexer->lookahead_size == 2 && next > 2 && next > lexer->chunk_start && next + 1 - lexer->chunk_start < lexer->chunk_size;
  uint16_t unit = is_plain ? *(const uint16_t *)(lexer->chunk + (next - lexer->chunk_start)) : 0;
  if (!is_plain || unit >= 0xd800) return ts_lexer__advance(data, skip);
  if (data->lookahead == '\n') {
    lexer->current_position.extent = (TSPoint){lexer->current_position.extent.row + 1, 0};
    ts_lexer__set_column_data(lexer, 0);
  } else {
    lexer->current_position.extent.column += 2;
    ts_lexer__increment_column_data(lexer);
  }
  lexer->current_position.bytes = next;
  if (skip) lexer->token_start_position = lexer->current_position;
  data->lookahead = unit;
}

static inline bool has_one_link(const StackNode *node) { return node->link_count == 1 && node->links[0].subtree.ptr; }

// False if the token meets a conflict, an error, the end, or a part of the stack where versions have merged.
static inline bool plan_token(const TSLanguage *language, Lookup *lookups, const StackNode *node, TSSymbol token, Plan *plan) {
  plan->state = node->state;
  for (plan->count = 0; plan->count < MOST_REDUCTIONS; plan->count++) {
    if (plan->state == ERROR_STATE || token == ts_builtin_sym_error) return false;
    const TSParseActionEntry *actions = &language->parse_actions[look_up(language, lookups, plan->state, token)];
    TableEntry entry = {.actions = (const TSParseAction *)(actions + 1), .action_count = actions->entry.count};
    // A shift that is marked as a repetition is never taken.
    bool repeats = entry.action_count == 2 && entry.actions[1].type == TSParseActionTypeShift && entry.actions[1].shift.repetition;
    if (entry.action_count != 1 && !repeats) return false;
    TSParseAction action = entry.actions[0];
    if (action.type == TSParseActionTypeShift) {
      plan->shift = action;
      return !action.shift.repetition;
    }
    if (action.type != TSParseActionTypeReduce || action.reduce.child_count == 0) return false;

    // The result of one reduction is the last child of the next. Comments after the last child belong to neither.
    uint32_t children = plan->count > 0;
    for (uint32_t counted = children; counted < action.reduce.child_count; node = node->links[0].node) {
      if (!has_one_link(node)) return false;
      counted += !ts_subtree_extra(node->links[0].subtree);
      children += counted > 0;
    }
    plan->reductions[plan->count] = (Reduction){action, children};
    plan->state = look_up(language, lookups, node->state, action.reduce.symbol);
  }
  return false;
}

static inline Subtree pop(Stack *stack) {
  StackHead *head = stack->heads.contents;
  StackLink link = head->node->links[0];
  array_push(&stack->node_pool, head->node);
  head->node = link.node;
  return link.subtree;
}

// The library's push clears all eight links of a node, which takes longer than the rest.
static inline void push(Stack *stack, Subtree subtree, TSStateId state) {
  StackNode *below = stack->heads.contents->node;
  StackNode *node = stack->node_pool.size > 0 ? array_pop(&stack->node_pool) : ts_malloc(sizeof(StackNode));
  node->state = state;
  node->ref_count = node->link_count = 1;
  node->links[0] = (StackLink){.node = below, .subtree = subtree};
  node->position = length_add(below->position, ts_subtree_total_size(subtree));
  node->error_cost = below->error_cost + ts_subtree_error_cost(subtree);
  node->node_count = below->node_count + stack__subtree_node_count(subtree);
  node->dynamic_precedence = below->dynamic_precedence + ts_subtree_dynamic_precedence(subtree);
  stack->heads.contents->node = node;
}

static inline void reduce_as_planned(TSParser *parser, const Plan *plan) {
  Stack *stack = parser->stack;
  SubtreeArray *extras = &parser->trailing_extras;
  array_clear(extras);
  Subtree top;
  while (ts_subtree_extra(top = pop(stack))) array_push(extras, top);
  for (const Reduction *step = plan->reductions; step < plan->reductions + plan->count; step++) {
    size_t bytes = ts_subtree_alloc_size(step->children);
    SubtreeArray children = {.contents = ts_malloc(bytes), .size = step->children, .capacity = bytes / sizeof(Subtree)};
    children.contents[children.size - 1] = top;
    for (uint32_t i = children.size - 1; i > 0; i--) children.contents[i - 1] = pop(stack);
    MutableSubtree parent = ts_subtree_new_node(step->action.reduce.symbol, &children, step->action.reduce.production_id, parser->language);
    parent.ptr->dynamic_precedence += step->action.reduce.dynamic_precedence;
    top = ts_subtree_from_mut(parent);
  }
  push(stack, top, plan->state);
  while (extras->size > 0) push(stack, array_pop(extras), plan->state);
}

// Takes the next token if it leaves no choice. Otherwise the library's step finds it in the cache.
__attribute__((flatten)) static bool advance_plainly(TSParser *parser, Lookup *lookups) {
  StackHead *head = parser->stack->heads.contents;
  uint32_t position = head->node->position.bytes;
  TableEntry entry;
  Subtree token = ts_parser__get_cached_token(parser, head->node->state, position, head->last_external_token, &entry);
  bool is_new = !token.ptr;
  if (is_new && !(token = ts_parser__lex(parser, 0, head->node->state)).ptr) return false;
  Plan plan;
  bool is_plain = plan_token(parser->language, lookups, head->node, ts_subtree_symbol(token), &plan);
  if (is_new && (!is_plain || ts_subtree_total_bytes(token) == 0)) {
    ts_parser__set_cached_token(parser, position, head->last_external_token, token);
  }
  if (!is_plain) {
    ts_subtree_release(&parser->tree_pool, token);
    return false;
  }
  if (plan.count > 0) reduce_as_planned(parser, &plan);
  bool is_extra = plan.shift.shift.extra;
  TSStateId state = is_extra ? plan.state : plan.shift.shift.state;
  if (is_extra || ts_subtree_extra(token) || ts_subtree_has_external_tokens(token)) ts_parser__shift(parser, 0, state, token, is_extra);
  else push(parser->stack, token, state);
  return true;
}

static inline uint32_t position_of(TSParser *parser, StackVersion version) { return ts_stack_position(parser->stack, version).bytes; }

// The root, or none after the timeout. No one will edit the tree, so it is left unbalanced.
static Subtree drive(TSParser *parser, TSInput input, TSParseOptions options) {
  Stack *stack = parser->stack;
  parser->parse_options = options;
  parser->parse_state.payload = options.payload;
  ts_lexer_set_input(&parser->lexer, input);
  parser->lexer.data.advance = advance_quickly;
  ts_parser__external_scanner_create(parser);
  Lookup *lookups = lookups_for(parser->language);

  for (uint32_t furthest = 0; ts_stack_version_count(stack) > 0;) {
    bool is_alone = ts_stack_version_count(stack) == 1 && !parser->finished_tree.ptr;
    if (is_alone && ts_stack_is_active(stack, 0) && ts_stack_state(stack, 0) != ERROR_STATE) {
      while (advance_plainly(parser, lookups)) {
        if (!ts_parser__check_progress(parser, NULL, NULL, 1)) return NULL_SUBTREE;
      }
      if (position_of(parser, 0) > furthest) furthest = position_of(parser, 0);
    }
    // The versions move in step: the first goes past the furthest so far, and the others catch up.
    for (StackVersion version = 0; version < ts_stack_version_count(stack); version++) {
      while (ts_stack_is_active(stack, version)) {
        if (!ts_parser__advance(parser, version, false)) return NULL_SUBTREE;
        if (position_of(parser, version) < furthest + (version == 0)) continue;
        furthest = position_of(parser, version);
        break;
      }
    }
    unsigned least_cost = ts_parser__condense_stack(parser);
    if (parser->finished_tree.ptr && ts_subtree_error_cost(parser->finished_tree) < least_cost) break;
  }
  return parser->finished_tree;
}
