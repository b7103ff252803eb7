// A Kadi bot on JSON lines: one line in for each turn, and one line out.
//
//     cardarena match kadi examples/java house:random house:random

import java.io.BufferedReader;
import java.io.IOException;
import java.io.InputStreamReader;
import java.nio.charset.StandardCharsets;
import java.util.ArrayList;
import java.util.Collections;
import java.util.Comparator;
import java.util.HashMap;
import java.util.List;
import java.util.Map;

public class Bot {
    public static void main(String[] arguments) throws IOException {
        var input = new BufferedReader(new InputStreamReader(System.in, StandardCharsets.UTF_8));
        for (String line; (line = input.readLine()) != null; ) {
            var turn = (Map<?, ?>) new Json(line).value();
            var hand = (List<?>) ((Map<?, ?>) turn.get("view")).get("hand");
            var legal = ((List<?>) turn.get("legal")).stream().map(String::valueOf).toList();
            var action = Collections.max(legal, Comparator.comparingLong(each -> merit(each, hand)));
            // Names of tables and actions hold nothing that JSON must escape.
            System.out.printf("{\"table\":\"%s\",\"action\":\"%s\"}%n", turn.get("table"), action);
            System.out.flush();
        }
    }

    /** Lay a card whenever one fits, from our longest suit. */
    static long merit(String action, List<?> hand) {
        var suit = action.substring(action.length() - 1);
        long held = hand.stream().filter(card -> card.toString().endsWith(suit)).count();
        if (hand.contains(action)) return 10 + held;
        if (action.startsWith("suit:")) return held;
        return action.equals("announce") ? 1 : 0;
    }
}

/** Reads the referee's well-formed JSON, since Java has no parser of its own. */
class Json {
    private final String text;
    private int at;

    Json(String text) {
        this.text = text;
    }

    /** A Map, List, String, Double, Boolean or null. */
    Object value() {
        if (take('"')) return restOfString();
        if (take('[')) {
            var items = new ArrayList<Object>();
            for (; !take(']'); take(',')) items.add(value());
            return items;
        }
        if (take('{')) {
            var fields = new HashMap<Object, Object>();
            for (; !take('}'); take(',')) {
                var key = value();
                take(':');
                fields.put(key, value());
            }
            return fields;
        }
        int start = at;
        while (",]} ".indexOf(text.charAt(at)) < 0) at++;
        var word = text.substring(start, at);
        if (word.equals("null")) return null;
        if (word.equals("true") || word.equals("false")) return Boolean.valueOf(word);
        return Double.valueOf(word);
    }

    private String restOfString() {
        var out = new StringBuilder();
        for (char next; (next = text.charAt(at++)) != '"'; ) {
            if (next != '\\') {
                out.append(next);
            } else if ((next = text.charAt(at++)) == 'u') {
                out.append((char) Integer.parseInt(text.substring(at, at + 4), 16));
                at += 4;
            } else {
                out.append("\b\f\n\r\t\"\\/".charAt("bfnrt\"\\/".indexOf(next)));
            }
        }
        return out.toString();
    }

    private boolean take(char wanted) {
        while (text.charAt(at) == ' ') at++;
        if (text.charAt(at) != wanted) return false;
        at++;
        return true;
    }
}
