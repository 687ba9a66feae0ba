SELECT count(*), sum(position - low), max(interval_id + point_id)
FROM points JOIN intervals ON position BETWEEN low AND high
