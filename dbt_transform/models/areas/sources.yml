# Generated from airdata_platform/sources/areas/tables.py by `make generated`.
sources:
- name: areas
  description: Your own boundaries and counts. Their publisher's terms apply.
  schema: '{{ env_var(''AIRDATA_SCHEMA_PREFIX'', '''') }}landing'
  tables:
  - name: areas
    identifier: areas_areas
    description: One row per layer and area.
    config:
      meta:
        dagster:
          asset_key:
          - landing
          - areas_areas
    columns:
    - name: layer
      data_type: varchar
      description: The name under which the areas were loaded.
    - name: area_id
      data_type: varchar
      description: The area's id, as its file has it.
    - name: name
      data_type: varchar
      description: The area's name, or its id if it has none.
    - name: dwellings
      data_type: bigint
      description: The sum of the `--dwellings` columns; null if one is missing or suppressed.
    - name: population
      data_type: bigint
      description: The `--population` column; null if it is missing or suppressed.
    - name: square_km
      data_type: double precision
      description: The area's size, with any water in it.
    - name: latitude
      data_type: double precision
      description: Of the area's centre.
    - name: longitude
      data_type: double precision
      description: Of the area's centre.
    - name: west
      data_type: double precision
      description: The west side of its bounding box.
    - name: south
      data_type: double precision
      description: The south side of its bounding box.
    - name: east
      data_type: double precision
      description: The east side of its bounding box.
    - name: north
      data_type: double precision
      description: The north side of its bounding box.
    - name: boundary
      data_type: varchar
      description: A GeoJSON MultiPolygon in longitude and latitude.
    - name: partition_id
      data_type: bigint
      description: The partition that holds the row.
  - name: layers
    identifier: areas_layers
    description: One row per layer.
    config:
      meta:
        dagster:
          asset_key:
          - landing
          - areas_layers
    columns:
    - name: layer
      data_type: varchar
      description: The name under which the areas were loaded.
    - name: cell_degrees
      data_type: double precision
      description: The side of a cell of the layer's grid.
    - name: west
      data_type: double precision
      description: The west side of its bounding box.
    - name: south
      data_type: double precision
      description: The south side of its bounding box.
    - name: east
      data_type: double precision
      description: The east side of its bounding box.
    - name: north
      data_type: double precision
      description: The north side of its bounding box.
    - name: partition_id
      data_type: bigint
      description: The partition that holds the row.
  - name: zones
    identifier: areas_zones
    description: One row per zone and cell of the grid that its bounding box touches. A zone is a shape that a point may lie
      in.
    config:
      meta:
        dagster:
          asset_key:
          - landing
          - areas_zones
    columns:
    - name: cell_x
      data_type: bigint
      description: Longitude over `cell_degrees`, rounded down.
    - name: cell_y
      data_type: bigint
      description: Latitude over `cell_degrees`, rounded down.
    - name: zone_number
      data_type: bigint
      description: The zone's number in its layer.
    - name: area_id
      data_type: varchar
      description: The area's id, as its file has it.
    - name: zone_kind
      data_type: varchar
      description: '`area` is one polygon of the area, `core` is that less 150 m all round, and `reach` is that plus as much.'
    - name: band_degrees
      data_type: double precision
      description: The height of the bands under which the zone's edges are listed.
    - name: west
      data_type: double precision
      description: The west side of its bounding box.
    - name: south
      data_type: double precision
      description: The south side of its bounding box.
    - name: east
      data_type: double precision
      description: The east side of its bounding box.
    - name: north
      data_type: double precision
      description: The north side of its bounding box.
    - name: partition_id
      data_type: bigint
      description: The partition that holds the row.
  - name: edges
    identifier: areas_edges
    description: One row per edge of a zone and band of latitude that it passes through. Level edges are left out.
    config:
      meta:
        dagster:
          asset_key:
          - landing
          - areas_edges
    columns:
    - name: zone_number
      data_type: bigint
      description: The zone's number in its layer.
    - name: band
      data_type: bigint
      description: Latitude over `band_degrees`, rounded down.
    - name: from_longitude
      data_type: double precision
      description: Of the edge's south end.
    - name: from_latitude
      data_type: double precision
      description: Of the edge's south end.
    - name: to_longitude
      data_type: double precision
      description: Of the edge's north end.
    - name: to_latitude
      data_type: double precision
      description: Of the edge's north end.
    - name: partition_id
      data_type: bigint
      description: The partition that holds the row.
