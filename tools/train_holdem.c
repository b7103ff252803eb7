/* The inner loop of train_holdem.py: linear Monte Carlo CFR, with external sampling. */

#include <stdint.h>

enum { MOST_CHOICES = 12, HANDS = 23, FOLDED = -1, SHOWN = -2 };

/* The rival tries each raise this much more often than it plays it, and the result is weighed
   down to match. So the answers to rare bets are learnt from many deals. */
static const float CURIOSITY = 0.012f;
/* A choice whose regret is below this many pots is tried on only one deal in eight. */
static const float HOPELESS = -300;

/* A point of the betting. Its children are next to each other. */
typedef struct {
    int32_t street; /* Or FOLDED or SHOWN. */
    int32_t seat;   /* The one to act, or that folded. */
    int32_t first, count;
    int32_t offset; /* Of its regrets: for each bucket, one for each child. */
    float stake;    /* What each seat has matched. */
    float tremble;  /* The chance that a rival comes here whatever it holds. */
} Node;

typedef struct {
    uint8_t buckets[4];
    uint16_t strength;
} Hand;

typedef struct {
    const Node *nodes;
    float *regrets, *totals;
    const Hand *hands[2];
    int learner, prunes;
    uint64_t dice;
} Walk;

static uint32_t roll(Walk *walk) {
    walk->dice = walk->dice * 6364136223846793005u + 1442695040888963407u;
    return walk->dice >> 32;
}

static uint32_t below(Walk *walk, uint32_t limit) { return (uint64_t)roll(walk) * limit >> 32; }

/* What the learner wins from here. */
static float value_of(Walk *walk, const Node *node, float weight) {
    if (node->street == FOLDED) return node->seat == walk->learner ? -node->stake : node->stake;
    if (node->street == SHOWN) {
        int lead = walk->hands[walk->learner]->strength - walk->hands[!walk->learner]->strength;
        return node->stake * ((lead > 0) - (lead < 0));
    }
    const Node *children = walk->nodes + node->first;
    int count = node->count;
    int at = node->offset + walk->hands[node->seat]->buckets[node->street] * count;
    float *regrets = walk->regrets + at, chances[MOST_CHOICES], sum = 0;
    for (int i = 0; i < count; i++) sum += chances[i] = regrets[i] > 0 ? regrets[i] : 1e-20f;
    for (int i = 0; i < count; i++) chances[i] /= sum;

    if (node->seat != walk->learner) {
        float tries[MOST_CHOICES], played = 0, tried = 0;
        for (int i = 0; i < count; i++) {
            walk->totals[at + i] += weight * chances[i];
            played += chances[i] += children[i].tremble;
            tried += tries[i] = chances[i] + (children[i].tremble > 0) * CURIOSITY;
        }
        float left = tried * (roll(walk) >> 8) / (1 << 24);
        int i = count - 1;
        while (i > 0 && (left -= tries[i]) >= 0) i--;
        float ratio = chances[i] / played * tried / tries[i];
        return ratio * value_of(walk, children + i, weight * ratio);
    }

    float values[MOST_CHOICES], mean = 0, floor = HOPELESS * 2 * node->stake * weight;
    int tried[MOST_CHOICES];
    for (int i = 0; i < count; i++) {
        tried[i] = !walk->prunes || regrets[i] > floor || chances[i] > 1e-6f;
        tried[i] |= children[i].street < 0;
        if (tried[i]) mean += chances[i] * (values[i] = value_of(walk, children + i, weight));
    }
    for (int i = 0; i < count; i++)
        if (tried[i]) regrets[i] += weight * (values[i] - mean);
    return mean;
}

/* `hands` has HANDS for each board, of which any two make a deal. Later deals count for more. */
void train(const Node *nodes, const Hand *hands, int64_t boards, float *regrets, float *totals,
           int64_t done, int64_t until, int64_t deals, int64_t seed) {
    Walk walk = {nodes, regrets, totals, .dice = seed * 0x9E3779B97F4A7C15u + done};
    for (; done < until; done++) {
        const Hand *board = hands + (int64_t)HANDS * below(&walk, boards);
        int first = below(&walk, HANDS);
        walk.hands[0] = board + first;
        walk.hands[1] = board + (first + 1 + below(&walk, HANDS - 1)) % HANDS;
        walk.prunes = done > deals / 20 && done % 8;
        for (walk.learner = 0; walk.learner < 2; walk.learner++)
            value_of(&walk, nodes, (float)(done + 1) / deals);
    }
}
