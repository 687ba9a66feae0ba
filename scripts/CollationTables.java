// Writes the weights by which ICU orders text, for package internal/data/collation, whose table.go describes the format.
// Run it from the repository's root with the ICU of the Spark that Tenon follows:
//
//	java -cp "$SPARK_HOME/jars/icu4j-77.1.jar" scripts/CollationTables.java

import com.ibm.icu.impl.coll.CollationSettings;
import com.ibm.icu.impl.coll.SharedObject;
import com.ibm.icu.text.*;
import com.ibm.icu.util.ULocale;
import java.io.*;
import java.time.LocalDateTime;
import java.util.*;
import java.util.zip.*;

@SuppressWarnings("deprecation")
public class CollationTables {
  static final int FIRST_PRIMARY = 0x10000, CODE_POINTS = 0x110000;
  // ICU gives this first byte to the code points that it has no weight for.
  static final long UNASSIGNED = 0xfe000000L;
  // The secondary and tertiary weight of a plain small letter.
  static final long COMMON = 0x500;

  // The weights of all locales, each with its rank.
  static final TreeMap<Long, Integer> primaries = new TreeMap<>(), secondaries = new TreeMap<>(), tertiaries = new TreeMap<>();

  record Table(RuleBasedCollator collator, TreeMap<String, long[]> weights) {}

  public static void main(String[] args) throws Exception {
    Table root = root();
    Map<String, Table> tables = new LinkedHashMap<>();
    for (ULocale locale : Collator.getAvailableULocales()) {
      if (locale.getVariant().isEmpty()) {
        String name = String.join("_", locale.getLanguage(), locale.getScript(), locale.getISO3Country()).replaceAll("_+$|_(?=_)", "");
        tables.put(name, tailoring((RuleBasedCollator) Collator.getInstance(locale), root));
      }
    }
    tables.put("UNICODE", root);
    rankWeights(tables.values());
    Map<String, String> names = new LinkedHashMap<>(); // by content, which many locales share
    for (var table : tables.entrySet()) {
      names.merge(encode(table.getValue()), table.getKey(), (a, b) -> a + " " + b);
    }
    try (var zip = new ZipOutputStream(new FileOutputStream("internal/data/collation/tables.zip"))) {
      zip.setLevel(Deflater.BEST_COMPRESSION);
      for (var content : names.entrySet()) {
        var entry = new ZipEntry(content.getValue());
        entry.setTimeLocal(LocalDateTime.of(2000, 1, 1, 0, 0));
        zip.putNextEntry(entry);
        zip.write(content.getKey().getBytes("ISO-8859-1"));
      }
    }
  }

  static Table empty(RuleBasedCollator collator) {
    return new Table(collator, new TreeMap<>(new UTF16.StringComparator(true, false, 0)));
  }

  static UnicodeSet contractions(RuleBasedCollator collator) throws Exception {
    UnicodeSet set = new UnicodeSet();
    collator.getContractionsAndExpansions(set, null, true);
    // Those of U+FDD0 and U+FDD1 only mark the sections of an index.
    return new UnicodeSet().addAll(set.stream().filter(s -> s.codePointAt(0) != 0xfdd1 && s.codePointAt(0) != 0xfdd0).toList());
  }

  static Table root() throws Exception {
    Table root = empty((RuleBasedCollator) Collator.getInstance(ULocale.ROOT));
    for (String text : new UnicodeSet("[^[:Cs:]]").addAll(contractions(root.collator))) {
      long[] elements = root.collator.internalGetCEs(text);
      if (elements.length != 1 || elements[0] >>> 56 != UNASSIGNED >>> 24) {
        root.weights.put(text, elements);
      }
    }
    return root;
  }

  // Lists each character that is tailored or starts a tailored contraction, with all the contractions that it starts.
  static Table tailoring(RuleBasedCollator collator, Table root) throws Exception {
    Table table = empty(collator);
    UnicodeSet starts = new UnicodeSet(), own = contractions(collator), inherited = contractions(root.collator);
    for (String text : collator.getTailoredSet().addAll(new UnicodeSet(own).complementAll(inherited))) {
      starts.add(text.codePointAt(0));
    }
    for (String text : own.addAll(starts)) {
      if (starts.contains(text.codePointAt(0))) {
        table.weights.put(text, collator.internalGetCEs(text));
      }
    }
    return table;
  }

  static void rankWeights(Collection<Table> tables) {
    for (Table table : tables) {
      for (long[] elements : table.weights.values()) {
        for (long element : elements) {
          primaries.put(element >>> 32, 0);
          secondaries.put(element >>> 16 & 0xffff, 0);
          tertiaries.put(element & 0x3f3f, 0);
        }
      }
    }
    primaries.put(UNASSIGNED, 0);
    rank(primaries, FIRST_PRIMARY);
    rank(secondaries, 1);
    rank(tertiaries, 1);
  }

  static int width(long primary) {
    return primary == UNASSIGNED ? CODE_POINTS : 1;
  }

  static void rank(TreeMap<Long, Integer> weights, int next) {
    for (var weight : weights.tailMap(0L, false).entrySet()) {
      weight.setValue(next);
      next += width(weight.getKey());
    }
  }

  // Returns how far the order of scripts moves each run of primary weights, by the first of the run.
  @SuppressWarnings("unchecked")
  static TreeMap<Integer, Integer> moves(RuleBasedCollator collator) throws Exception {
    var field = RuleBasedCollator.class.getDeclaredField("settings");
    field.setAccessible(true);
    CollationSettings settings = ((SharedObject.Reference<CollationSettings>) field.get(collator)).readOnly();
    TreeMap<Integer, Integer> moves = new TreeMap<>();
    if (settings.hasReordering()) {
      List<Long> order = new ArrayList<>(primaries.tailMap(0L, false).keySet());
      order.sort(Comparator.comparing(settings::reorder));
      int next = FIRST_PRIMARY, last = Integer.MIN_VALUE;
      for (long primary : order) {
        int move = next - primaries.get(primary);
        if (move != last) {
          moves.put(primaries.get(primary), last = move);
        }
        next += width(primary);
      }
    }
    return moves;
  }

  static String encode(Table table) throws Exception {
    StringBuilder out = new StringBuilder();
    RuleBasedCollator c = table.collator;
    var moves = moves(c);
    put(out, c.getDecomposition() == Collator.NO_DECOMPOSITION ? 0 : 1, c.isFrenchCollation() ? 1 : 0, c.isUpperCaseFirst() ? 1 : 0);
    put(out, c.isAlternateHandlingShifted() ? primaries.floorEntry(c.getVariableTop() & 0xffffffffL).getValue() : 0);
    put(out, primaries.get(UNASSIGNED), secondaries.get(COMMON), tertiaries.get(COMMON), moves.size());
    moves.forEach((first, move) -> put(out, first, move));
    int lastStart = 0, lastPrimary = 0;
    for (var entry : table.weights.entrySet()) {
      int[] text = entry.getKey().codePoints().toArray();
      put(out, text[0] - lastStart, text.length - 1);
      put(out, Arrays.copyOfRange(text, 1, text.length));
      put(out, entry.getValue().length);
      lastStart = text[0];
      for (long element : entry.getValue()) {
        int primary = primaries.get(element >>> 32);
        put(out, secondaries.get(element >>> 16 & 0xffff), tertiaries.get(element & 0x3f3f), primary == 0 ? -1 : (int) (element >>> 14 & 3));
        if (primary != 0) {
          put(out, primary - lastPrimary);
          lastPrimary = primary;
        }
      }
    }
    return out.toString();
  }

  // Appends signed varints, with a character for each byte.
  static void put(StringBuilder out, int... numbers) {
    for (int n : numbers) {
      for (n = n << 1 ^ n >> 31; n >>> 7 != 0; n >>>= 7) {
        out.append((char) (n & 0x7f | 0x80));
      }
      out.append((char) n);
    }
  }
}
