"""What the linters cannot see in deploy/. Dagster's ECS launcher runs against moto, with the stack's own settings."""

import fnmatch
import json
import os
import re
import sys
from contextlib import contextmanager
from unittest.mock import Mock

import boto3
import dagster as dg
import pytest
import yaml
from botocore.stub import Stubber
from cfnlint.decode import cfn_yaml
from dagster._core.launcher import WorkerStatus
from dagster._core.test_utils import in_process_test_workspace
from dagster._core.types.loadable_target_origin import LoadableTargetOrigin
from moto import mock_aws

from airdata_platform.settings import Settings
from airdata_platform_tests.driver import ROOT
from airdata_platform_tests.warehouses.servers import PASSWORD, SECRET_PART

DEPLOY = ROOT / "deploy"
STACK = cfn_yaml.load(DEPLOY / "ecs" / "stack.yaml")
CHOICES = {
    "aurora": set(),
    "redshift": {"OnRedshift"},
    "snowflake with a key": {"OnSnowflake", "HasSnowflakeKey"},
    "snowflake with a token": {"OnSnowflake", "HasSnowflakePassword"},
    "snowflake with an encrypted key": {"OnSnowflake", "HasSnowflakeKey", "HasSnowflakePassword"},
}
"""The stack's conditions that are true for each way of deploying it."""


def chosen(node, conditions):
    """A part of the template with each `!If` decided."""
    if isinstance(node, list):
        return [value for item in node if (value := chosen(item, conditions)) != {"Ref": "AWS::NoValue"}]
    if not isinstance(node, dict):
        return node
    if "Fn::If" in node:
        condition, if_true, if_false = node["Fn::If"]
        return chosen(if_true if condition in conditions else if_false, conditions)
    return {key: chosen(value, conditions) for key, value in node.items()}


def containers(resources, *tasks):
    return [each for task in tasks for each in resources[task]["Properties"]["ContainerDefinitions"]]


RESOURCES = chosen(STACK["Resources"], CHOICES["snowflake with an encrypted key"])
CONTAINERS = containers(RESOURCES, "RunTask", "DagsterTask")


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


@pytest.mark.parametrize("choice", CHOICES)
def test_the_stacks_containers_have_the_same_settings_and_no_password_in_the_open(choice):
    first, *others = containers(chosen(STACK["Resources"], CHOICES[choice]), "RunTask", "DagsterTask")
    for container in others:
        assert (container["Environment"], container["Secrets"]) == (first["Environment"], first["Secrets"])
    assert len(names(first)) == len(first["Environment"]) + len(first["Secrets"])
    assert not [each for each in first["Environment"] if re.search("PASSWORD|KEY", each["Name"])]
    assert ("AIRDATA_SNOWFLAKE_PRIVATE_KEY" in names(first)) == choice.endswith("key")


@pytest.mark.parametrize("choice", CHOICES)
def test_only_the_set_up_task_can_be_given_the_administrators_passwords(choice):
    resources = chosen(STACK["Resources"], CHOICES[choice])
    for role, tasks in {"StartRole": ("RunTask", "DagsterTask"), "SetUpStartRole": ("SetUpTask",)}.items():
        [policy] = resources[role]["Properties"]["Policies"]
        [reading] = policy["PolicyDocument"]["Statement"]
        given = {secret["ValueFrom"]["Ref"] for each in containers(resources, *tasks) for secret in each["Secrets"]}
        assert {secret["Ref"] for secret in reading["Resource"]} == given
    holders = {name for name, each in resources.items() if re.search("(Aurora|Redshift)Password", json.dumps(each))}
    assert holders == {"Aurora", "Namespace", "SetUpStartRole", "SetUpTask"}
    assert not re.search("SetUp|set-up", json.dumps([resources[role] for role in ("DagsterRole", "RunRole")]))


@pytest.mark.parametrize(
    ("repository", "is_taken"),
    [
        ("my-lab/air.data", True),
        ("my-lab@123/air.data@456", True),
        ("my-lab@123/air.data", False),
        ("my-lab@*/air.data@*", False),
        ("my-lab/*", False),
    ],
)
def test_the_deploy_role_trusts_one_repository_by_either_of_githubs_names(repository, is_taken):
    template = cfn_yaml.load(DEPLOY / "ecs" / "github.yaml")
    assert bool(re.fullmatch(template["Parameters"]["GitHubRepository"]["AllowedPattern"], repository)) == is_taken
    [trust] = template["Resources"]["DeployRole"]["Properties"]["AssumeRolePolicyDocument"]["Statement"]
    subject = trust["Condition"]["StringEquals"]["token.actions.githubusercontent.com:sub"]
    assert subject == {"Fn::Sub": "repo:${GitHubRepository}:environment:production"}


@pytest.mark.parametrize(
    ("request_type", "container", "answer"),
    [
        ("Create", {"exitCode": 0}, "SUCCESS"),
        ("Update", {"exitCode": 1}, "FAILED"),
        ("Update", {"reason": "CannotPullContainerError"}, "FAILED"),
        ("Delete", None, "SUCCESS"),
    ],
)
def test_the_deploy_goes_on_only_if_the_set_up_task_succeeds(monkeypatch, request_type, container, answer):
    ecs = boto3.Session("testing", "testing", region_name="eu-west-1").client("ecs", endpoint_url="http://127.0.0.1:9")
    cfnresponse, function = Mock(SUCCESS="SUCCESS", FAILED="FAILED"), {}
    monkeypatch.setitem(sys.modules, "cfnresponse", cfnresponse)
    monkeypatch.setattr(boto3, "client", lambda _: ecs)
    exec(RESOURCES["SetUpFunction"]["Properties"]["Code"]["ZipFile"], function)
    properties = dict.fromkeys(RESOURCES["Loader"]["Properties"], "name") | {"Subnets": ["subnet-1"]}
    with Stubber(ecs) as stub:
        tasks = {"tasks": [{"taskArn": "task", "lastStatus": "STOPPED", "containers": [container]}]}
        for call in ("run_task", "describe_tasks", "describe_tasks") if container else ():
            stub.add_response(call, tasks)
        function["handler"]({"RequestType": request_type, "ResourceProperties": properties}, None)
        stub.assert_no_pending_responses()
    assert [call.args[2] for call in cfnresponse.send.call_args_list] == [answer]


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
