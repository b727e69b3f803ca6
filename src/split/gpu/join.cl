// The join on a GPU, in OpenCL C 1.2. `docs/gpu.md` explains it, and why no counter overflows unseen.
//
// A work-group makes one strip of one table: the cells of one inner column set. Its items take inner
// keys from a counter, and each searches the outer rows depth first. Every turn of the search is the
// same few instructions, so items never wait for each other, and the strip stays in local memory.
//
// A node of the search is a uint4:
//   x  the columns of the row at hand that are still to try
//   y  the columns that are taken, and from bit 16 the byte offset of the next step; 0 at a leaf
//   zw the diagonals in use, rotated so that bit j is the one through column j of the row at hand
// A step leads from a row to the next, and a script has all the steps of one lattice:
//   xy the rotations of the diagonals   z  the next row's open columns   w  what the node's y gains
//
// The host defines ROUND, MAX_TURNS, MAX_KEYS and SPARE_CELLS.

#define ITEM ((uint)get_local_id(0))
#define ITEMS ((uint)get_local_size(0))
#define FOR_EACH(index, first, end) for (uint index = (first) + ITEM; index < (end); index += ITEMS)
#define SYNC() barrier(CLK_LOCAL_MEM_FENCE)

// work_counters.rs defines these, to count the work.
#ifndef TALLY_ROUND
#define TALLY_ROUND(task)
#define TALLY_LISTING(turns)
#endif

// How a node names a step of its script: by a byte offset that counts from 16, since 0 is a leaf.
#define STEP(number) (((number) + 1u) * 16 << 16)
// Step 0 leads to itself, with no open column. The starts follow it.
#define IDLE STEP(0)
#define IS_LEAF(node) ((node).y < 0x10000u)

// The words of `status`.
#define OVERFLOWED 0
#define KEYS_USED 1
// The work-groups that came to their end. A watchdog may cut a launch short, and still report success.
#define FINISHED 2
#define FINISH() SYNC(); if (!ITEM) atomic_inc(&status[FINISHED])

// What all the work-groups of a launch have in common. `Shape` in pass.rs explains each field.
typedef struct {
    uint first_group, sets, shares, script_length, starts, reciprocal, stack_depth;
    uint is_direct, first_cell, cells, strip_length, first_address, table_size, keys_room;
} Shape;

typedef struct {
    uint series, first_set, end_set, first_light, end_light, weights;
} Table;

static inline uint4 advance(uint4 node, uint column, __local const uint4 *script) {
    uint4 step = *(__local const uint4 *)((__local const char *)script + ((node.y >> 16) - 16));
    node.y += column + step.w;
    node.z = rotate(node.z | column, step.x);
    node.w = rotate(node.w | column, step.y);
    node.x = step.z & ~(node.y | node.z | node.w);
    return node;
}

static inline uint4 start(uint number, uint taken, uint2 key, __local const uint4 *script) {
    uint4 node;
    node.x = 0, node.y = STEP(1 + number) + taken, node.z = key.x, node.w = key.y;
    return advance(node, 0, script);
}

// Takes the node's next column, and leaves the others on the stack.
static inline uint4 descend(uint4 node, __local uint4 **top, __local const uint4 *script) {
    uint column = node.x;
    node.x &= node.x - 1;
    column ^= node.x;
    if (node.x) {
        **top = node;
        *top += ITEMS;
    }
    return advance(node, column, script);
}

// Counts an item's placements on one column set, and stores them if there is a place. The items
// take turns at the branches two rows down.
static inline uint list(uint set, __local const uint4 *script, __local uint4 *bottom, __global uint2 *out, uint *turns) {
    uint2 key;
    key.x = key.y = 0;
    uint4 node = start(0, ~set & 0xffff, key, script);
    uint found = 0, branches = 0, left_at_branch = max(popcount(set), 2u) - 2;
    for (__local uint4 *top = bottom; ++*turns < MAX_TURNS; node = descend(node, &top, script)) {
        if (popcount(~node.y & 0xffff) == left_at_branch && branches++ % ITEMS != ITEM) {
            node.x = 0;
        } else if (IS_LEAF(node)) {
            key.x = node.z, key.y = node.w;
            if (out) out[found] = key;
            found++;
        }
        if (node.x) continue;
        if (top == bottom) break;
        top -= ITEMS;
        node = *top;
    }
    return found;
}

// A work-group for each series and inner column set. Its span says where its keys lie, and how many.
__kernel void list_keys(Shape shape, __global const uint4 *scripts, __global const uint *sets,
                        __global uint2 *spans, __global uint2 *keys, __global uint *status,
                        __local uint4 *room) {
    __local uint total, first;
    __local uint4 *script = room, *stack = room + shape.script_length + ITEM;
    uint group = shape.first_group + get_group_id(0), set = sets[group % shape.sets], turns = 0;
    FOR_EACH(i, 0, shape.script_length) script[i] = scripts[group / shape.sets * shape.script_length + i];
    if (!ITEM) total = 0;
    SYNC();
    uint before = atomic_add(&total, list(set, script, stack, 0, &turns));
    SYNC();
    if (!ITEM) {
        // The counter cannot wrap around before some work-group has found no room.
        uint size = min(total, MAX_KEYS);
        first = atomic_add(&status[KEYS_USED], size);
        if (size == MAX_KEYS || first >= shape.keys_room || size > shape.keys_room - first) {
            total = 0;
            atomic_or(&status[OVERFLOWED], 1u);
        }
        spans[group].x = first;
        spans[group].y = total;
    }
    SYNC();
    if (turns == MAX_TURNS) atomic_or(&status[OVERFLOWED], 1u);
    turns = 0;
    if (total) list(set, script, stack, keys + first + before, &turns);
    TALLY_LISTING(turns);
    FINISH();
}

// A work-group's strip, and its local memory.
typedef struct {
    uint table, set;
    __local uint4 *script, *stack;
    __local uint *cells, *next_task;
    // A byte for each low byte of a leaf's columns, then 16 bits for each high byte.
    // With direct places it starts with their mask.
    __local uint *places;
} Strip;

#define PLACES (3 * 256 / 4)

static inline Strip find_strip(Shape shape, __local uint4 *room, __local uint *next_task) {
    uint number = (shape.first_group + get_group_id(0)) / shape.shares;
    Strip strip;
    strip.table = number / shape.sets, strip.set = number % shape.sets, strip.next_task = next_task;
    strip.places = (__local uint *)room;
    strip.script = room + PLACES / 4;
    strip.stack = strip.script + shape.script_length;
    strip.cells = (__local uint *)(strip.stack + shape.stack_depth * ITEMS);
    return strip;
}

static inline __local uint *find_cell(Strip strip, uint columns) {
    uint low = ((__local uchar *)strip.places)[columns & 0xff];
    return strip.cells + low + ((__local ushort *)strip.places)[128 + (columns >> 8)];
}

static inline void load_strip(Shape shape, Strip strip, __global const uint4 *script, __global const uint *places,
                            __global uint *status) {
    FOR_EACH(i, 0, shape.script_length) strip.script[i] = script[i];
    FOR_EACH(i, 0, PLACES) strip.places[i] = places[i];
    FOR_EACH(i, 0, shape.cells + SPARE_CELLS) strip.cells[i] = 0;
    // Once an upload has overflowed its result is not used, so no task is taken.
    if (!ITEM) *strip.next_task = atomic_or(&status[OVERFLOWED], 0u) << 30;
}

// Finds the matches of some keys. Each adds 1 to its cell, or else its cell to the item's sum.
static inline ulong take_tasks(bool is_direct, bool weighs, Shape shape, Strip strip, __global const uint2 *keys,
                               uint first_task, uint end_task, __global uint *status) {
    uint turns = 0;
    // Read from here it stays in a register, where an argument would be loaded at every turn.
    uint mask = strip.places[0];
    __local uint4 *bottom = strip.stack + ITEM, *top = bottom;
    uint4 node, idle;
    idle.x = 0xffff, idle.y = IDLE, idle.z = idle.w = 0;
    node = idle;
    ulong sum = 0;
    for (uint task = 0; turns < MAX_TURNS; turns += ROUND) {
        if (node.y >> 16 == IDLE >> 16) {
            // Where items run one after another, the first must leave tasks to the others.
            if (turns >= MAX_TURNS / 2) break;
            task = first_task + atomic_inc(strip.next_task);
            if (task >= end_task) break;
            uint key = mul_hi(2 * task, shape.reciprocal);
            node = start(task - key * shape.starts, 0, keys[key], strip.script);
            // An item that runs out of nodes within a round idles on this one.
            *bottom = idle;
            top = bottom + ITEMS;
        }
        uint round_sum = 0;
#pragma unroll
        for (int turn = 0; turn < ROUND; turn++) {
            if (IS_LEAF(node)) {
                __local uint *cell = is_direct ? strip.cells + (node.y & mask) : find_cell(strip, node.y);
                if (weighs) round_sum += *cell;
                else atomic_inc(cell);
            }
            if (!node.x) {
                top -= ITEMS;
                node = *top;
            }
            node = descend(node, &top, strip.script);
        }
        sum += round_sum;
        TALLY_ROUND(task);
    }
    if (turns >= MAX_TURNS) atomic_or(&status[OVERFLOWED], 1u);
    return sum;
}

// A task is a key and a start. A strip with many is cut into shares, a work-group each.
static inline ulong search(bool weighs, Shape shape, Strip strip, __global const uint2 *keys, uint key_count,
                           __global uint *status) {
    uint share = (shape.first_group + get_group_id(0)) % shape.shares;
    uint tasks = key_count * shape.starts, each = (tasks + shape.shares - 1) / shape.shares;
    uint first = share * each, end = min(tasks, first + each);
    ulong sum = shape.is_direct ? take_tasks(true, weighs, shape, strip, keys, first, end, status)
                                : take_tasks(false, weighs, shape, strip, keys, first, end, status);
    SYNC();
    if (first + *strip.next_task < end) atomic_or(&status[OVERFLOWED], 1u);
    return sum;
}

// Adds a strip's matches to a light table.
__kernel void fill(Shape shape, __global const Table *tables, __global const uint4 *scripts,
                   __global const uint *places, __global const uint2 *spans, __global const uint2 *keys,
                   __global uint *light, __global uint *status, __local uint4 *room) {
    __local uint next_task;
    Strip strip = find_strip(shape, room, &next_task);
    Table table = tables[strip.table];
    uint2 span = spans[table.series * shape.sets + strip.set];
    load_strip(shape, strip, scripts + strip.table * shape.script_length, places, status);
    SYNC();
    search(false, shape, strip, keys + span.x, span.y, status);
    light += strip.table * shape.table_size + shape.first_address + strip.set * shape.strip_length + shape.first_cell;
    FOR_EACH(i, 0, shape.cells) {
        uint cell = strip.cells[i];
        if (atomic_add(&light[i], cell) > ~cell) atomic_or(&status[OVERFLOWED], 1u);
    }
    FINISH();
}

// Makes a heavy strip's weights from the light tables, and sums the weights of its matches.
// A link has the address of a light cell, then its heavy cell in the low half and its kind in the high.
__kernel void weigh(Shape shape, __global const Table *tables, __global const uint4 *scripts,
                    __global const uint *places, __global const uint2 *spans, __global const uint2 *keys,
                    __global const uint *light, __global uint *status, __global const uint *link_starts,
                    __global const uint2 *links, __global const uint *light_starts,
                    __global const uint *weights, __global ulong *sums, __local uint4 *room) {
    __local uint next_task;
    Strip strip = find_strip(shape, room, &next_task);
    Table table = tables[strip.table];
    uint2 span = spans[table.series * shape.sets + strip.set];
    bool is_wanted = table.first_set <= strip.set && strip.set < table.end_set && span.y;
    load_strip(shape, strip, scripts + strip.table * shape.script_length, places, status);
    SYNC();
    FOR_EACH(i, link_starts[strip.set], link_starts[strip.set + is_wanted]) {
        uint2 link = links[i];
        uint cell = (link.y & 0xffff) - shape.first_cell;
        if (cell >= shape.cells) continue;
        ulong weight = 0;
#pragma unroll 1
        for (uint j = table.first_light; j < table.end_light; j++) weight += light[light_starts[j] + link.x];
        weight *= weights[table.weights + (link.y >> 16)];
        if ((weight + atomic_add(&strip.cells[cell], (uint)weight)) > ~0u / ROUND) atomic_or(&status[OVERFLOWED], 1u);
    }
    SYNC();
    ulong sum = search(true, shape, strip, keys + span.x, is_wanted ? span.y : 0, status);
    __local ulong *by_item = (__local ulong *)strip.stack;
    by_item[ITEM] = sum;
    SYNC();
    if (ITEM) return;
#pragma unroll 1
    for (uint i = 1; i < ITEMS; i++) sum += by_item[i];
    sums[shape.first_group + get_group_id(0)] += sum;
    atomic_inc(&status[FINISHED]);
}
