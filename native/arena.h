// All that tree-sitter allocates for a file dies with that file, so it comes from an arena of this thread.
// Small blocks are recycled by size, since error recovery frees most of what it allocates.
#include <stdlib.h>
#include <string.h>
#include <sys/mman.h>

#define ts_malloc arena_malloc
#define ts_calloc arena_calloc
#define ts_realloc arena_realloc
#define ts_free arena_free

#ifdef __SANITIZE_ADDRESS__
// AddressSanitizer sees only the bounds of what malloc gives, so every block counts as large.
enum { SIZE_CLASSES = 1 };
#else
enum { SIZE_CLASSES = 64 };
#endif
// A few chunks wait for the next file, since fresh memory costs a page fault for every 4 kB.
enum { GRAIN = 16, CHUNK_BYTES = 1 << 20, SPARE_CHUNKS = 8 };
// A tree that outgrows so many chunks goes on in slabs. They come straight from the system, and so go back to it, while
// malloc would keep freed chunks for this thread, on top of all that the extractor is about to take.
enum { MOST_CHUNKS = 32, SLAB_BYTES = 16 << 20 };

typedef struct Chunk { struct Chunk *next; size_t padding; } Chunk;
typedef struct Large { struct Large *previous, *next; size_t padding, capacity; } Large;
typedef struct { Chunk *chunks, *spare, *slabs; size_t chunk_count; Large *large; char *next, *end; void *recycled[SIZE_CLASSES]; } Arena;

static _Thread_local Arena arena;

// Every block is preceded by its capacity.
static inline size_t capacity_of(void *block) { return ((size_t *)block)[-1]; }
static inline size_t size_class(size_t bytes) { return (bytes + sizeof(size_t) + GRAIN - 1) / GRAIN; }

static void *or_abort(void *memory) {
  if (!memory) abort();
  return memory;
}

static void *large_block(size_t bytes) {
  Large *block = or_abort(malloc(sizeof(Large) + bytes));
  *block = (Large){.next = arena.large, .capacity = bytes};
  if (arena.large) arena.large->previous = block;
  arena.large = block;
  return block + 1;
}

static void take_chunk(void) {
  Chunk *chunk = arena.spare ? arena.spare : or_abort(malloc(CHUNK_BYTES));
  if (arena.spare) arena.spare = chunk->next;
  chunk->next = arena.chunks;
  arena.chunks = chunk;
  arena.next = (char *)(chunk + 1) + GRAIN - sizeof(size_t);
  arena.end = (char *)chunk + CHUNK_BYTES;
}

static void take_slab(void) {
  Chunk *slab = mmap(NULL, SLAB_BYTES, PROT_READ | PROT_WRITE, MAP_PRIVATE | MAP_ANONYMOUS, -1, 0);
  if (slab == MAP_FAILED) abort();
#ifdef MADV_HUGEPAGE
  madvise(slab, SLAB_BYTES, MADV_HUGEPAGE);
#endif
  slab->next = arena.slabs;
  arena.slabs = slab;
  arena.next = (char *)(slab + 1) + GRAIN - sizeof(size_t);
  arena.end = (char *)slab + SLAB_BYTES;
}

static void *arena_malloc(size_t bytes) {
  size_t class = size_class(bytes);
  if (class >= SIZE_CLASSES) return large_block(bytes);
  void *block = arena.recycled[class];
  if (block) {
    arena.recycled[class] = *(void **)block;
    return block;
  }
  if ((size_t)(arena.end - arena.next) < class * GRAIN) {
    if (arena.chunk_count++ < MOST_CHUNKS) take_chunk();
    else take_slab();
  }
  *(size_t *)arena.next = class * GRAIN - sizeof(size_t);
  block = arena.next + sizeof(size_t);
  arena.next += class * GRAIN;
  return block;
}

static void arena_free(void *block) {
  if (!block) return;
  size_t class = size_class(capacity_of(block));
  if (class < SIZE_CLASSES) {
    *(void **)block = arena.recycled[class];
    arena.recycled[class] = block;
    return;
  }
  Large *large = (Large *)block - 1;
  if (large->previous) large->previous->next = large->next;
  else arena.large = large->next;
  if (large->next) large->next->previous = large->previous;
  free(large);
}

static void *arena_calloc(size_t count, size_t bytes) { return memset(arena_malloc(count * bytes), 0, count * bytes); }

static void *arena_realloc(void *block, size_t bytes) {
  if (!block) return arena_malloc(bytes);
  if (bytes <= capacity_of(block)) return block;
  void *grown = memcpy(arena_malloc(bytes), block, capacity_of(block));
  arena_free(block);
  return grown;
}

static void arena_release(void) {
  size_t spares = 0;
  for (Chunk *chunk = arena.spare; chunk; chunk = chunk->next) spares++;
  for (Chunk *chunk = arena.chunks, *next; chunk; chunk = next) {
    next = chunk->next;
    if (spares++ >= SPARE_CHUNKS) free(chunk);
    else chunk->next = arena.spare, arena.spare = chunk;
  }
  for (Chunk *slab = arena.slabs, *next; slab; slab = next) next = slab->next, munmap(slab, SLAB_BYTES);
  for (Large *block = arena.large, *next; block; block = next) next = block->next, free(block);
  arena = (Arena){.spare = arena.spare};
}

static void arena_close(void *unused) {
  for (Chunk *next; arena.spare; arena.spare = next) next = arena.spare->next, free(arena.spare);
}
