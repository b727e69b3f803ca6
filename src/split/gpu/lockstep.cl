// Counts what a GPU would issue. Placed before join.cl, it makes a work-group's lanes take each round
// of the search together, on any device, and tallies the rounds in which a warp of 32 has work.

#define WARP_ROUNDS 2
#define LANE_ROUNDS 3
#define LISTING_TURNS 4

inline bool any_at_work(bool is_at_work, __local uint *marks, uint *warp_rounds, uint *lane_rounds) {
    uint lane = get_local_id(0), any = 0, in_warp = 0;
    barrier(CLK_LOCAL_MEM_FENCE);
    marks[lane] = is_at_work;
    barrier(CLK_LOCAL_MEM_FENCE);
    for (uint other = 0; other < get_local_size(0); other++) any |= marks[other];
    for (uint other = 0; other < 32; other++) in_warp |= marks[lane / 32 * 32 + other];
    *warp_rounds += in_warp && lane % 32 == 0;
    *lane_rounds += is_at_work;
    return any;
}

// A mark for each lane follows the counter of tasks.
#define COUNTERS 257
#define TALLY_BEGIN uint warp_rounds = 0, lane_rounds = 0
#define KEEP_GOING(is_at_work) any_at_work(is_at_work, row.next_task + 1, &warp_rounds, &lane_rounds)
#define TALLY_END atomic_add(&status[WARP_ROUNDS], warp_rounds), atomic_add(&status[LANE_ROUNDS], lane_rounds)
// Every lane is charged the turns of the busiest.
#define TALLY_TURNS(turns) atomic_max(&status[LISTING_TURNS], turns)
