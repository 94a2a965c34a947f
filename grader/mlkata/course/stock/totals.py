"""What we add to gradebook.db so that nbgrader's totals are our marks.

nbgrader only ever adds up cells, and the formgrader ignores the column for late penalties. So whatever else a mark
takes or gives is the score of one more cell: a task of 0 points. That cell is in no assignment's notebook, so no
marker can type in it, and `generate_assignment` finds the cells that it expects.
"""

ADJUSTMENT = "mlkata-adjustment"

_SCORE = "coalesce(coalesce({0}.manual_score, {0}.auto_score) + coalesce({0}.extra_credit, 0), 0)"
_MAXIMUM = """(
    SELECT ours.max_score FROM base_cell JOIN notebook ON notebook.id = base_cell.notebook_id
    JOIN mlkata_maximum ours
        ON (ours.assignment_id, topic, cell) = (notebook.assignment_id, notebook.name, base_cell.name)
    WHERE base_cell.id = NEW.id
)"""
SCHEMA = [
    f"INSERT OR IGNORE INTO notebook (id, name) VALUES ('{ADJUSTMENT}', '{ADJUSTMENT}')",
    f"INSERT OR IGNORE INTO base_cell (id, name, notebook_id, type)"
    f" VALUES ('{ADJUSTMENT}', '{ADJUSTMENT}', '{ADJUSTMENT}', 'TaskCell')",
    f"INSERT OR IGNORE INTO task_cells (id, max_score, cell_type) VALUES ('{ADJUSTMENT}', 0, 'markdown')",
    # Generating an assignment would bring back the points in source/, a dropped exercise's too.
    "CREATE TABLE IF NOT EXISTS mlkata_maximum (assignment_id, topic, cell, max_score,"
    " PRIMARY KEY (assignment_id, topic, cell))",
    *(
        f"CREATE TRIGGER IF NOT EXISTS mlkata_maximum_{event.lower()} AFTER {event} ON grade_cells"
        f" WHEN NEW.max_score != {_MAXIMUM} BEGIN UPDATE grade_cells SET max_score = {_MAXIMUM} WHERE id = NEW.id; END"
        for event in ("INSERT", "UPDATE")
    ),
    # The share of a marker's points that will not count, so that the total is right before we next write it.
    "CREATE TABLE IF NOT EXISTS mlkata_uncounted (grade_id PRIMARY KEY, share)",
    f"""CREATE TRIGGER IF NOT EXISTS mlkata_marking AFTER UPDATE OF manual_score, extra_credit ON grade BEGIN
        UPDATE grade SET auto_score = round(auto_score - ({_SCORE.format("NEW")} - {_SCORE.format("OLD")})
            * coalesce((SELECT share FROM mlkata_uncounted WHERE grade_id = NEW.id), 0), 2)
        WHERE cell_id = '{ADJUSTMENT}' AND notebook_id = NEW.notebook_id;
    END""",
]
