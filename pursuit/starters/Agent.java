// A predator that takes the side of the prey which its teammates leave free.
// It reads one JSON message a line and answers likewise. Debug with System.err.

import java.io.*;
import java.util.*;
import java.util.function.ToIntFunction;
import java.util.regex.*;

class Agent {
    public static void main(String[] arguments) throws IOException {
        // Up to `batch` runs are played at once: keep any state in a Map by each view's `match`.
        System.out.println("{\"type\":\"hello\",\"protocol\":1,\"batch\":1024}");
        var input = new BufferedReader(new InputStreamReader(System.in, "UTF-8"));
        for (String line; (line = input.readLine()) != null; ) {
            Json message = Json.parse(line);
            String reply = "{\"type\":\"reply\",\"id\":" + message.get("id").text;
            switch (message.get("type").text) {
                case "start" -> System.out.println(reply + "}"); // new runs begin
                case "act" -> {
                    var moves = message.get("observations").items.stream().map(Agent::act).toList();
                    System.out.println(reply + ",\"answers\":" + moves + "}");
                }
                case "bye" -> System.exit(0);
            }
        }
    }

    static int act(Json seen) {
        var grid = new Grid(seen.get("grid").number(0), seen.get("grid").number(1));
        List<Cell> predators = seen.get("predators").items.stream().map(Cell::of).toList();
        Cell prey = Cell.of(seen.get("prey"));
        Cell me = predators.get(Integer.parseInt(seen.get("seat").text));
        List<Cell> team = predators.stream().filter(cell -> cell != me).toList();

        List<Cell> goals = new ArrayList<>(team); // they are likely to be near a prey out of sight
        if (prey != null) {
            List<Cell> sides = grid.reach(prey).subList(0, 4);
            int mine = cheapest(sides, side -> grid.distance(side, me)
                - 1000 * team.stream().mapToInt(mate -> grid.distance(side, mate)).min().orElse(0));
            // Surrounded but not caught: it belongs elsewhere, so step back.
            if (predators.containsAll(sides)) return mine;
            goals.clear();
            goals.add(sides.get(mine));
        }
        return cheapest(grid.reach(me), cell -> (cell.equals(prey) || team.contains(cell) ? 1000 : 0)
            + goals.stream().mapToInt(goal -> grid.distance(cell, goal)).sum());
    }

    static int cheapest(List<Cell> cells, ToIntFunction<Cell> cost) {
        return cells.indexOf(Collections.min(cells, Comparator.comparingInt(cost)));
    }
}

record Cell(int x, int y) {
    static Cell of(Json pair) {
        return pair.items.isEmpty() ? null : new Cell(pair.number(0), pair.number(1));
    }
}

record Grid(int width, int height) {
    /** Where each move leads: right, left, up, down, stay. */
    List<Cell> reach(Cell from) {
        return List.of(shifted(from, 1, 0), shifted(from, -1, 0),
                       shifted(from, 0, 1), shifted(from, 0, -1), from);
    }

    Cell shifted(Cell cell, int dx, int dy) {
        return new Cell(Math.floorMod(cell.x() + dx, width), Math.floorMod(cell.y() + dy, height));
    }

    int distance(Cell one, Cell other) {
        int dx = Math.abs(one.x() - other.x()), dy = Math.abs(one.y() - other.y());
        return Math.min(dx, width - dx) + Math.min(dy, height - dy);
    }
}

/** Just enough JSON for the world's messages, as Java has none. Escapes stay as they are. */
class Json {
    private static final Pattern TOKEN =
        Pattern.compile("\"((?:[^\"\\\\]++|\\\\.)*+)\"|[\\[\\]{}]|[\\w.+-]+");

    String text = "null";
    final List<Json> items = new ArrayList<>(); // of an object: its keys and values in turn

    static Json parse(String line) {
        return next(TOKEN.matcher(line));
    }

    private static Json next(Matcher tokens) {
        if (!tokens.find() || "]}".contains(tokens.group())) return null;
        var value = new Json();
        value.text = tokens.group(1) != null ? tokens.group(1) : tokens.group();
        if ("[{".contains(tokens.group()))
            for (Json item; (item = next(tokens)) != null; ) value.items.add(item);
        return value;
    }

    Json get(String key) {
        for (int i = 0; i < items.size(); i += 2)
            if (items.get(i).text.equals(key)) return items.get(i + 1);
        return new Json();
    }

    int number(int index) {
        return Integer.parseInt(items.get(index).text);
    }
}
