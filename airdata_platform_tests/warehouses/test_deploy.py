"""What the linters cannot see in deploy/. Dagster's ECS launcher runs against moto, with the stack's own settings."""

import fnmatch
import json
import os
import re
from contextlib import contextmanager

import boto3
import dagster as dg
import pytest
import yaml
from cfnlint.decode import cfn_yaml
from dagster._core.launcher import WorkerStatus
from dagster._core.test_utils import in_process_test_workspace
from dagster._core.types.loadable_target_origin import LoadableTargetOrigin
from moto import mock_aws

from airdata_platform.settings import Settings
from airdata_platform_tests.driver import ROOT

DEPLOY = ROOT / "deploy"
RESOURCES = cfn_yaml.load(DEPLOY / "ecs" / "stack.yaml")["Resources"]
CONTAINERS = [
    each for task in ("RunTask", "DagsterTask") for each in RESOURCES[task]["Properties"]["ContainerDefinitions"]
]


def names(container):
    return {each["Name"] for each in (*container["Environment"], *container["Secrets"])}


def allowed(role):
    properties = RESOURCES[role]["Properties"]
    policies = [
        *properties.get("Policies", ()),
        *(RESOURCES[each["Ref"]]["Properties"] for each in properties["ManagedPolicyArns"]),
    ]
    actions = [
        each["Action"]
        for policy in policies
        for each in policy["PolicyDocument"]["Statement"]
        if each["Effect"] == "Allow"
    ]
    return {action for some in actions for action in ([some] if isinstance(some, str) else some)}


@pytest.mark.parametrize("kind", ["celery", "ecs"])
def test_every_variable_is_one_that_something_reads(kind):
    if kind == "celery":
        given = set(yaml.safe_load((DEPLOY / "celery" / "compose.yaml").read_text())["x-airdata"]["environment"])
    else:
        given = names(CONTAINERS[0])
    assert set(re.findall(r"env: (\w+)", (DEPLOY / kind / "dagster.yaml").read_text())) <= given
    assert {name.removeprefix("AIRDATA_").lower() for name in given if "AIRDATA_" in name} <= set(Settings.model_fields)


def test_the_stacks_containers_have_the_same_settings_and_no_password_in_the_open():
    for container in CONTAINERS:
        assert (container["Environment"], container["Secrets"]) == (
            CONTAINERS[0]["Environment"],
            CONTAINERS[0]["Secrets"],
        )
        assert not [each for each in container["Environment"] if "PASSWORD" in each["Name"]]


def test_what_the_image_copies_exists_and_is_in_its_context():
    sent = [line[1:] for line in (DEPLOY / "Dockerfile.dockerignore").read_text().splitlines() if line.startswith("!")]
    lines = re.findall(r"^COPY (?!--from)(?:--\S+ )?(.*) \S+$", (DEPLOY / "Dockerfile").read_text(), re.MULTILINE)
    copied = " ".join(lines).split()
    assert "dbt_transform" in copied
    for name in copied:
        assert (ROOT / name).exists() and any(fnmatch.fnmatch(name, pattern) for pattern in sent), name


@contextmanager
def aws():
    """moto's data is global, and the S3 stand-in's is among it."""
    mock = mock_aws()
    mock.start(reset=False)
    try:
        yield
    finally:
        mock.stop(remove_data=False)


def a_running_task():
    """As the stack's service would be. Returns what ECS tells such a task about itself."""
    ec2, ecs = boto3.client("ec2"), boto3.client("ecs")
    subnet, group = ec2.describe_subnets()["Subnets"][0], ec2.describe_security_groups()["SecurityGroups"][0]
    ec2.modify_vpc_attribute(VpcId=subnet["VpcId"], EnableDnsHostnames={"Value": True})
    cluster = ecs.create_cluster(clusterName="airdata")["cluster"]["clusterArn"]
    for family, name in (("airdata-run", CONTAINERS[0]["Name"]), ("airdata-dagster", "daemon")):
        container = {"name": name, "image": "airdata", "memory": 512}
        ecs.register_task_definition(family=family, networkMode="awsvpc", containerDefinitions=[container])
    network = {"awsvpcConfiguration": {"subnets": [subnet["SubnetId"]], "securityGroups": [group["GroupId"]]}}
    started = ecs.run_task(
        cluster=cluster, taskDefinition="airdata-dagster", launchType="FARGATE", networkConfiguration=network
    )
    return {"Cluster": cluster, "TaskARN": started["tasks"][0]["taskArn"]}


def test_the_ecs_launcher_starts_watches_and_stops_a_run_with_the_calls_that_its_role_allows(
    postgres, server, tmp_path, monkeypatch
):
    from airdata_platform_tests.warehouses.servers import PASSWORD, SECRET_PART

    postgres.admin("create database dagster_ecs owner loader")
    # The server on loopback has no TLS.
    (tmp_path / "dagster.yaml").write_text((DEPLOY / "ecs" / "dagster.yaml").read_text().replace("require", "disable"))
    environment = {
        "AIRDATA_HOME": str(tmp_path / "home"),
        "AWS_DEFAULT_REGION": "eu-west-1",
        "AWS_CONFIG_FILE": os.devnull,
        "ECS_CONTAINER_METADATA_URI_V4": server.url,
        "DAGSTER_RUN_TASK_DEFINITION": "airdata-run",
        "DAGSTER_PG_HOST": "127.0.0.1",
        "DAGSTER_PG_PORT": str(postgres.port),
        "DAGSTER_PG_DB": "dagster_ecs",
        "DAGSTER_PG_USER": "loader",
        "DAGSTER_PG_PASSWORD": PASSWORD,
    }
    for name, value in environment.items():
        monkeypatch.setenv(name, value)
    calls, code = {}, LoadableTargetOrigin(module_name="airdata_platform.definitions")

    def record(model, params, **_):
        calls[f"{model.service_model.service_name}:{model.name}"] = params

    with aws():
        server.files["/task"] = json.dumps(a_running_task()).encode()
        boto3.DEFAULT_SESSION.events.register("provide-client-params", record)
        with (
            dg.DagsterInstance.from_config(str(tmp_path)) as instance,
            in_process_test_workspace(instance, code) as place,
        ):
            [repository] = place.code_locations[0].get_repositories().values()
            job = repository.get_full_job("load_sensors")
            origins = {"remote_job_origin": job.get_remote_origin(), "job_code_origin": job.get_python_origin()}
            run = instance.add_run(dg.DagsterRun("load_sensors", **origins))
            run = instance.launch_run(run.run_id, place)
            run = instance.get_run_by_id(run.run_id)
            assert instance.run_launcher.check_run_worker_health(run).status is WorkerStatus.RUNNING
            assert instance.run_launcher.terminate(run.run_id)
    assert {"ecs:RunTask", "ecs:StopTask"} <= calls.keys() <= allowed("DagsterRole")
    started = calls["ecs:RunTask"]
    assert "airdata-run" in started["taskDefinition"]
    assert started["networkConfiguration"]["awsvpcConfiguration"]["assignPublicIp"] == "DISABLED"
    # ECS takes 8,192 characters of overrides, and shows them to whoever may describe the task.
    assert len(overrides := json.dumps(started["overrides"])) < 8192
    assert SECRET_PART not in overrides
