"""One dbt project from airdata's own and the models of installed sources."""

import yaml

from airdata_platform import plugins
from airdata_platform.errors import AirdataError
from airdata_platform.pipeline.dbt import project
from airdata_platform.pipeline.dbt.project import Files
from airdata_platform.pipeline.dbt.source_file import source_file

_CONFIG = "dbt_project.yml"


def assembled_files() -> Files:
    """Every file of that project. An installed source gets a folder of models, a tag and a schema of its name."""
    files = project.project_files()
    config = yaml.safe_load(files[_CONFIG])
    for name in plugins.packages():
        source = plugins.module(name, "source").SOURCE
        if (source.name, source.schema) != (name, name):
            package = plugins.packages()[name]
            raise AirdataError(f"The source in {package} needs the name and the schema {name}, as its entry point has.")
        for path, content in project.read_files(plugins.folder(name), project.FOLDERS).items():
            kind, _, rest = path.partition("/")
            files[f"{kind}/{name}/{rest}"] = content
        landing = source_file(source.dbt_source, source.credit, source.tables, prefix=f"{name}_")
        files[f"models/{name}/_landing.yml"] = landing.encode()
        config["models"]["airdata"][name] = {"+schema": name, "+tags": [name]}
    files[_CONFIG] = yaml.safe_dump(config, sort_keys=False).encode()
    return files
