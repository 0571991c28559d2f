/* A predator that takes the side of the prey which its teammates leave free.
 * It speaks MessagePack over ZeroMQ. Build it with: cc -O2 agent.c -o agent -lzmq */

#include <limits.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <zmq.h>

/* ---- Just enough MessagePack for the world's messages. A value is a pointer to its first byte. */

typedef const unsigned char *Value;
enum { NIL = 0xc0, TRUE = 0xc3 };

/* A value's number, or else its length; how many values it holds; and where they or its text start. */
typedef struct { long number, holds, text; Value body; } Head;

static Head head(Value value) {
    int tag = *value++, width = 0;
    if (tag < 0x80 || tag >= 0xe0) return (Head){(signed char)tag, 0, 0, value};
    if (tag >= 0xca && tag <= 0xcb) width = 4 << (tag - 0xca); /* floats are skipped, not read */
    if (tag >= 0xcc && tag <= 0xd3) width = 1 << (tag & 3);
    if (tag >= 0xd9 && tag <= 0xdb) width = 1 << (tag - 0xd9);
    if (tag >= 0xdc) width = 2 << (tag & 1);
    unsigned long number = tag < 0xa0 ? tag & 15 : tag < 0xc0 ? tag & 31 : 0;
    if (tag >= 0xd0 && tag <= 0xd3 && *value >= 0x80) number = ULONG_MAX;
    while (width--) number = number << 8 | *value++;
    if (tag < 0x90 || tag >= 0xde) return (Head){number, 2 * number, 0, value}; /* map */
    if (tag < 0xa0 || tag >= 0xdc) return (Head){number, number, 0, value};     /* array */
    return (Head){number, 0, tag < 0xc0 || tag >= 0xd9 ? number : 0, value};
}

static Value skip(Value value, long count) {
    for (; count > 0; count--) {
        Head skipped = head(value);
        count += skipped.holds;
        value = skipped.body + skipped.text;
    }
    return value;
}

static Value item(Value array, long index) { return skip(head(array).body, index); }

static int is(Value value, const char *text) {
    Head found = head(value);
    return found.text == (long)strlen(text) && !memcmp(found.body, text, found.text);
}

static Value field(Value map, const char *key) {
    static const unsigned char nil = NIL;
    Value pair = head(map).body;
    for (long left = head(map).number; left > 0; left--, pair = skip(pair, 2))
        if (is(pair, key)) return skip(pair, 1);
    return &nil;
}

/* ---- The policy. */

typedef struct { int x, y; } Cell;
static const Cell SHIFTS[] = {{1, 0}, {-1, 0}, {0, 1}, {0, -1}, {0, 0}}; /* right, left, up, down, stay */
static Cell grid;

static Cell cell_of(Value pair) { return (Cell){head(item(pair, 0)).number, head(item(pair, 1)).number}; }
static int min(int a, int b) { return a < b ? a : b; }
static int gap(int a, int b, int size) { return min(abs(a - b), size - abs(a - b)); }
static int distance(Cell a, Cell b) { return gap(a.x, b.x, grid.x) + gap(a.y, b.y, grid.y); }

static Cell moved(Cell cell, int move) {
    return (Cell){(cell.x + SHIFTS[move].x + grid.x) % grid.x, (cell.y + SHIFTS[move].y + grid.y) % grid.y};
}

static int nearest(Cell cell, const Cell team[3]) {
    return min(distance(cell, team[0]), min(distance(cell, team[1]), distance(cell, team[2])));
}

static int cheapest(const int *costs, int count) {
    int best = 0;
    for (int i = 1; i < count; i++)
        if (costs[i] < costs[best]) best = i;
    return best;
}

static int act(Value seen) {
    grid = cell_of(field(seen, "grid"));
    Value predators = field(seen, "predators");
    int seat = head(field(seen, "seat")).number, in_sight = *field(seen, "prey") != NIL, costs[5];
    Cell me = cell_of(item(predators, seat)), prey = me, goal = me, team[3];
    for (int i = 0; i < 3; i++) team[i] = cell_of(item(predators, i + (i >= seat)));

    if (in_sight) {
        prey = cell_of(field(seen, "prey"));
        int held = 0;
        for (int move = 0; move < 4; move++) {
            Cell side = moved(prey, move);
            costs[move] = distance(side, me) - 1000 * nearest(side, team);
            held += !distance(side, me) || !nearest(side, team);
        }
        /* Surrounded but not caught: it belongs elsewhere, so step back. */
        if (held == 4) return cheapest(costs, 4);
        goal = moved(prey, cheapest(costs, 4));
    }
    for (int move = 0; move < 5; move++) {
        Cell cell = moved(me, move);
        costs[move] = 1000 * (!nearest(cell, team) || (in_sight && !distance(cell, prey)));
        if (in_sight) costs[move] += distance(cell, goal);
        else for (int i = 0; i < 3; i++) costs[move] += distance(cell, team[i]); /* stay with the team */
    }
    return cheapest(costs, 5);
}

/* ---- The conversation. \x8N starts a map of N pairs, and \xaN a text of N bytes. */

/* Up to BATCH runs are played at once: keep any state by each observation's `match`. */
enum { BATCH = 1024 };
static void *broker;

static void hello(const char *token) {
    char frame[300];
    int size = snprintf(frame, sizeof frame,
                        "\x84\xa4type\xa5hello\xa8protocol\x01\xa5" "batch\xcd%c%c\xa5token\xd9%c%s",
                        BATCH >> 8, BATCH & 255, (int)strlen(token), token);
    zmq_send(broker, frame, size, ZMQ_DONTWAIT);
}

/* One move for each of the request's observations, of which `start` has none. */
static void reply(Value request) {
    char frame[40 + BATCH];
    long id = head(field(request, "id")).number;
    Head observations = head(field(request, "observations"));
    int size = sprintf(frame, "\x83\xa4type\xa5reply\xa2id\xce%c%c%c%c\xa7" "answers\xdc%c%c",
                       (char)(id >> 24), (char)(id >> 16), (char)(id >> 8), (char)id,
                       (char)(observations.holds >> 8), (char)observations.holds);
    Value seen = observations.body;
    for (int i = 0; i < min(observations.holds, BATCH); i++, seen = skip(seen, 1))
        frame[size++] = act(seen);
    zmq_send(broker, frame, size, ZMQ_DONTWAIT);
}

static const char *setting(const char *name, const char *otherwise) {
    return getenv(name) ? getenv(name) : otherwise;
}

static void encrypt_with(int option, const char *key) {
    if (key) zmq_setsockopt(broker, option, key, strlen(key));
}

int main(void) {
    char token[201];
    FILE *file = fopen(setting("PURSUIT_TOKEN_FILE", ""), "r");
    if (!file || fscanf(file, "%200s", token) != 1) snprintf(token, sizeof token, "%s", setting("PURSUIT_TOKEN", ""));

    int second = 1000;
    broker = zmq_socket(zmq_ctx_new(), ZMQ_DEALER);
    zmq_setsockopt(broker, ZMQ_RCVTIMEO, &second, sizeof second);
    encrypt_with(ZMQ_CURVE_SERVERKEY, getenv("PURSUIT_BROKER_KEY"));
    encrypt_with(ZMQ_CURVE_PUBLICKEY, getenv("PURSUIT_PUBLIC_KEY"));
    encrypt_with(ZMQ_CURVE_SECRETKEY, getenv("PURSUIT_SECRET_KEY"));
    zmq_connect(broker, setting("PURSUIT_CONNECT", "tcp://127.0.0.1:5555"));
    hello(token);

    zmq_msg_t frame;
    zmq_msg_init(&frame);
    for (int silence = 0; silence < atof(setting("PURSUIT_PATIENCE", "60")); silence++) {
        while (zmq_msg_recv(&frame, broker, 0) > 0) {
            Value message = zmq_msg_data(&frame), type = field(message, "type");
            silence = 0;
            if (is(type, "start")) reply(message); /* new runs begin: forget the old ones */
            if (is(type, "act")) reply(message);
            if (is(type, "bye")) return 0;
            if (is(field(message, "code"), "unknown")) hello(token); /* the broker has restarted */
            if (*field(message, "fatal") == TRUE) {
                Head problem = head(field(message, "message"));
                fprintf(stderr, "%.*s\n", (int)problem.text, problem.body);
                return 1;
            }
        }
        zmq_send(broker, "\x81\xa4type\xa4ping", 11, ZMQ_DONTWAIT);
    }
    fputs("no answer from the broker\n", stderr);
    return 1;
}
