-- Derived: the sums of skill_uses, which every status shows.
CREATE TABLE skill_totals (name TEXT PRIMARY KEY, count INTEGER NOT NULL, last INTEGER NOT NULL) WITHOUT ROWID;
INSERT INTO skill_totals SELECT name, count(*), max(time) FROM skill_uses GROUP BY name;

CREATE TRIGGER use_added AFTER INSERT ON skill_uses BEGIN
  INSERT INTO skill_totals VALUES (new.name, 1, new.time) ON CONFLICT DO UPDATE SET count = count + 1, last = max(last, new.time);
END;
CREATE TRIGGER use_removed AFTER DELETE ON skill_uses BEGIN
  DELETE FROM skill_totals WHERE name = old.name AND count = 1;
  UPDATE skill_totals SET count = count - 1, last = iif(last > old.time, last, (SELECT max(time) FROM skill_uses WHERE name = old.name))
    WHERE name = old.name;
END;
