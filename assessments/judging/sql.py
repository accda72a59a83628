"""The statements of the judging path, where building ORM queries would take most of an answer's time."""

from functools import cache

from assessments.analysis.counting import COUNTED

LOCK_CAMPAIGN = """
    UPDATE assessments_campaign SET revision = revision + %s
    WHERE id = (SELECT campaign_id FROM assessments_evaluator WHERE token = %s)"""
SESSION = """
    SELECT e.token, e.id, e.answered, e.judged, e.assigned, e.finished, e.participant <> '', e.left_out,
           e.last_seen, COALESCE(e.quota, c.quota),
           c.id, c.protocol, c.state, c.adaptive, c.overlap, c.planned, c.check_rate, c.repeat_rate,
           c.completion_code, c.completion_url, c.max_participants > 0, c.dealing, c.reused
    FROM assessments_evaluator e JOIN assessments_campaign c ON c.id = e.campaign_id
    WHERE e.token = %s"""

TASKS = """
    SELECT s.id, s.key, s.item_id, s.attempt, s.state, p.kind,
           (SELECT j.id FROM assessments_judgment j
            WHERE j.item_id = s.item_id AND j.evaluator_id = s.evaluator_id AND j.attempt = s.attempt),
           s.evaluator_id, {columns}
    FROM assessments_showing s
    JOIN assessments_campaign c ON c.id = %s
    LEFT JOIN assessments_item i ON i.id = s.item_id
    LEFT JOIN assessments_probe p ON p.id = s.probe_id
    {joins}
    WHERE s.evaluator_id = %s AND {condition}"""
# What stands above the translations of segment `g` in campaign `c`.
SOURCE = "CASE WHEN c.prompt = 'reference' THEN '' ELSE g.source END"
# The first of `Campaign.shown_references` that is not empty there.
REFERENCE = """
    CASE WHEN c.prompt <> 'source' THEN (
        SELECT r.text FROM assessments_translation t
        JOIN assessments_line r ON r.translation_id = t.id AND r.number = g.number
        WHERE t.test_set_id = g.test_set_id AND t.is_reference AND t.ready AND r.text <> ''
          AND t.id NOT IN (SELECT translation_id FROM assessments_campaign_systems WHERE campaign_id = c.id)
        ORDER BY t.id LIMIT 1) END"""
HELD = "s.state = 'held' ORDER BY s.id"
BY_KEY = "s.key = %s"
COUNT_HELD = """
    SELECT COUNT(*) FROM assessments_showing s LEFT JOIN assessments_probe p ON p.id = s.probe_id
    WHERE s.evaluator_id = %s AND s.state = 'held' AND COALESCE(p.kind, '') <> 'practice'"""

# An item that was released can be had again. One COALESCE, because PostgreSQL expects separate conditions
# to pass almost nothing, and then spends a tenth of a second compiling the query for a scan of the pool.
_MAY_TAKE = """
    i.vacancies > 0 AND COALESCE(
        (SELECT false FROM assessments_judgment j
         WHERE j.item_id = i.id AND j.evaluator_id = %s AND j.attempt = 0),
        (SELECT s.state = 'released' FROM assessments_showing s
         WHERE s.item_id = i.id AND s.evaluator_id = %s AND s.attempt = 0),
        true)"""
# Fewest vacancies first, which finishes started items.
NEXT_ITEMS = f"""
    SELECT i.id FROM assessments_item i WHERE i.campaign_id = %s AND {_MAY_TAKE}
    ORDER BY i.vacancies, i.position LIMIT %s"""
NEXT_OWN_ITEMS = f"""
    SELECT a.item_id FROM assessments_assignment a
    WHERE a.evaluator_id = %s AND (SELECT {_MAY_TAKE} FROM assessments_item i WHERE i.id = a.item_id)
    ORDER BY a.vacancies, a.position LIMIT %s"""
# Where a quota has split them among shares, only their own.
_IS_OWN = "EXISTS (SELECT 1 FROM assessments_assignment WHERE evaluator_id = %s AND item_id = {}.id)"
# With the vacancies in a subquery, or SQLite would look for the parts by reading the whole pool's index.
NEXT_PARTS = f"""
    SELECT other.id FROM assessments_item given
    JOIN assessments_item other ON other.campaign_id = given.campaign_id AND other.segment = given.segment
    WHERE given.id = %s AND other.part IS NOT NULL
      AND (SELECT {_MAY_TAKE} FROM assessments_item i WHERE i.id = other.id)
      AND ({_IS_OWN.format("other")} OR NOT {_IS_OWN.format("given")})
    ORDER BY other.part"""
HOLD_SEAT = "UPDATE assessments_item SET vacancies = vacancies - 1 WHERE id = %s"

# Those who do not have the item on screen come first.
OWNERS = """
    SELECT a.evaluator_id, a.vacancies FROM assessments_assignment a
    LEFT JOIN assessments_showing s
           ON s.item_id = a.item_id AND s.evaluator_id = a.evaluator_id AND s.attempt = 0 AND s.state = 'held'
    WHERE a.item_id = %s ORDER BY s.id IS NOT NULL, a.id DESC"""
UNASSIGN = "DELETE FROM assessments_assignment WHERE item_id = %s AND evaluator_id = %s"
MARK_STARTED = "UPDATE assessments_assignment SET vacancies = vacancies - 1 WHERE item_id = %s"
NOTE_SURPLUS = f"""
    UPDATE assessments_campaign SET surplus = surplus + 1
    WHERE id = %s AND (SELECT seats FROM assessments_item WHERE id = %s) < (
        SELECT COUNT(*) FROM assessments_judgment j
        JOIN assessments_evaluator evaluator ON evaluator.id = j.evaluator_id
        WHERE j.item_id = %s
          AND {" AND ".join(f"{key.replace('__', '.')} = {value}" for key, value in COUNTED.items())})"""


@cache
def show(columns: tuple[str, ...]) -> str:
    """A released task keeps its key and layout, since a browser may still have it on screen."""
    return f"""
        INSERT INTO assessments_showing (state, {", ".join(columns)}) VALUES ('held'{", %s" * len(columns)})
        ON CONFLICT (item_id, evaluator_id, attempt) DO UPDATE SET state = 'held'"""


@cache
def update(table: str, set_to: tuple[str, ...], add_to: tuple[str, ...]) -> str:
    changes = [f"{name} = %s" for name in set_to] + [f"{name} = {name} + %s" for name in add_to]
    return f"UPDATE assessments_{table} SET {', '.join(changes)} WHERE id = %s"
