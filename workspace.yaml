load_from:
  - python_module:
      module_name: airdata_platform.definitions
      location_name: airdata
