AWSTemplateFormatVersion: "2010-09-09"
Description: airdata on Fargate, with its lake in S3 and Redshift Serverless or Aurora Serverless as its warehouse

Parameters:
  Image:
    Type: String
    Description: The image built from deploy/Dockerfile, in a repository of this account and region.
    AllowedPattern: \d{12}\.dkr\.ecr\.[a-z0-9.-]+/.+
  ImageRepository:
    Type: String
    Description: That repository's name.
    Default: airdata
  Warehouse:
    Type: String
    AllowedValues: [aurora, redshift]
    Default: aurora
  Vpc:
    Type: AWS::EC2::VPC::Id
  Subnets:
    Type: List<AWS::EC2::Subnet::Id>
    Description: Private subnets in three availability zones, with a route out through a NAT gateway.
  ReaderRole:
    Type: String
    Description: An existing database role that may read the public tables. Optional.
    AllowedPattern: ([A-Za-z_][A-Za-z0-9_]*)?
    Default: ""

Conditions:
  OnRedshift: !Equals [!Ref Warehouse, redshift]

Resources:
  # The lake. Its raw files cannot be fetched again, so it outlives the stack.
  Lake:
    Type: AWS::S3::Bucket
    DeletionPolicy: RetainExceptOnCreate
    UpdateReplacePolicy: Retain
    Properties:
      VersioningConfiguration: {Status: Enabled}
      BucketEncryption:
        ServerSideEncryptionConfiguration: [{ServerSideEncryptionByDefault: {SSEAlgorithm: AES256}}]
      OwnershipControls:
        Rules: [{ObjectOwnership: BucketOwnerEnforced}]
      PublicAccessBlockConfiguration:
        {BlockPublicAcls: true, BlockPublicPolicy: true, IgnorePublicAcls: true, RestrictPublicBuckets: true}
      LifecycleConfiguration:
        Rules:
          - {Status: Enabled, AbortIncompleteMultipartUpload: {DaysAfterInitiation: 1}, ExpiredObjectDeleteMarker: true}
          - {Status: Enabled, Prefix: lake/locks/, NoncurrentVersionExpiration: {NoncurrentDays: 1}}
          - {Status: Enabled, Prefix: lake/staged/, NoncurrentVersionExpiration: {NoncurrentDays: 7}}
          - {Status: Enabled, Prefix: lake/cache/, NoncurrentVersionExpiration: {NoncurrentDays: 7}}
  LakeOnlyOverTls:
    Type: AWS::S3::BucketPolicy
    Properties:
      Bucket: !Ref Lake
      PolicyDocument:
        Version: "2012-10-17"
        Statement:
          - Effect: Deny
            Principal: "*"
            Action: s3:*
            Resource: [!GetAtt Lake.Arn, !Sub "${Lake.Arn}/*"]
            Condition: {Bool: {aws:SecureTransport: "false"}}

  # Nothing may connect to a task. Tasks, and whatever is given the Analysts group, may connect to the databases.
  Tasks:
    Type: AWS::EC2::SecurityGroup
    Properties: {GroupDescription: airdata tasks, VpcId: !Ref Vpc}
  Analysts:
    Type: AWS::EC2::SecurityGroup
    Properties: {GroupDescription: Clients of the airdata warehouse, VpcId: !Ref Vpc}
  Databases:
    Type: AWS::EC2::SecurityGroup
    Properties:
      GroupDescription: airdata databases
      VpcId: !Ref Vpc
      SecurityGroupIngress:
        - {IpProtocol: tcp, FromPort: 5432, ToPort: 5432, SourceSecurityGroupId: !Ref Tasks}
        - {IpProtocol: tcp, FromPort: 5439, ToPort: 5439, SourceSecurityGroupId: !Ref Tasks}
        - IpProtocol: tcp
          FromPort: !If [OnRedshift, 5439, 5432]
          ToPort: !If [OnRedshift, 5439, 5432]
          SourceSecurityGroupId: !Ref Analysts

  # Aurora holds Dagster's runs and events, in the schema `public`, whichever the warehouse is.
  AuroraPassword:
    Type: AWS::SecretsManager::Secret
    Properties:
      GenerateSecretString: {PasswordLength: 40, ExcludePunctuation: true}
  AuroraSubnets:
    Type: AWS::RDS::DBSubnetGroup
    Properties: {DBSubnetGroupDescription: airdata, SubnetIds: !Ref Subnets}
  Aurora:
    Type: AWS::RDS::DBCluster
    DeletionPolicy: Snapshot
    UpdateReplacePolicy: Snapshot
    Properties:
      Engine: aurora-postgresql
      Port: 5432
      DatabaseName: airdata
      MasterUsername: airdata
      MasterUserPassword: !Sub "{{resolve:secretsmanager:${AuroraPassword}}}"
      ServerlessV2ScalingConfiguration: {MinCapacity: 0.5, MaxCapacity: 8}
      StorageEncrypted: true
      BackupRetentionPeriod: 7
      DBSubnetGroupName: !Ref AuroraSubnets
      VpcSecurityGroupIds: [!Ref Databases]
  AuroraWriter:
    Type: AWS::RDS::DBInstance
    Properties:
      Engine: aurora-postgresql
      DBClusterIdentifier: !Ref Aurora
      DBInstanceClass: db.serverless
      PubliclyAccessible: false

  RedshiftPassword:
    Type: AWS::SecretsManager::Secret
    Condition: OnRedshift
    Properties:
      GenerateSecretString: {PasswordLength: 40, ExcludePunctuation: true, RequireEachIncludedType: true}
  CopyRole:
    Type: AWS::IAM::Role
    Condition: OnRedshift
    Properties:
      AssumeRolePolicyDocument:
        Version: "2012-10-17"
        Statement:
          - Effect: Allow
            Action: sts:AssumeRole
            Principal: {Service: [redshift.amazonaws.com, redshift-serverless.amazonaws.com]}
      Policies:
        - PolicyName: read-staged
          PolicyDocument:
            Version: "2012-10-17"
            Statement:
              - {Effect: Allow, Action: s3:GetObject, Resource: !Sub "${Lake.Arn}/lake/staged/*"}
              - {Effect: Allow, Action: [s3:ListBucket, s3:GetBucketLocation], Resource: !GetAtt Lake.Arn}
  Namespace:
    Type: AWS::RedshiftServerless::Namespace
    Condition: OnRedshift
    Properties:
      NamespaceName: !Ref AWS::StackName
      DbName: airdata
      AdminUsername: airdata
      AdminUserPassword: !Sub "{{resolve:secretsmanager:${RedshiftPassword}}}"
      IamRoles: [!GetAtt CopyRole.Arn]
      FinalSnapshotName: !Sub ${AWS::StackName}-final
  Workgroup:
    Type: AWS::RedshiftServerless::Workgroup
    Condition: OnRedshift
    Properties:
      WorkgroupName: !Ref AWS::StackName
      NamespaceName: !Ref Namespace
      BaseCapacity: 8
      MaxCapacity: 32
      PubliclyAccessible: false
      SubnetIds: !Ref Subnets
      SecurityGroupIds: [!Ref Databases]
      ConfigParameters: [{ParameterKey: require_ssl, ParameterValue: "true"}]

  Cluster:
    Type: AWS::ECS::Cluster
  Logs:
    Type: AWS::Logs::LogGroup
    Properties: {RetentionInDays: 30}

  # What ECS itself needs to start a task.
  StartRole:
    Type: AWS::IAM::Role
    Properties:
      AssumeRolePolicyDocument:
        Version: "2012-10-17"
        Statement:
          - Effect: Allow
            Action: sts:AssumeRole
            Principal: {Service: ecs-tasks.amazonaws.com}
            Condition: {StringEquals: {aws:SourceAccount: !Ref AWS::AccountId}}
      Policies:
        - PolicyName: start
          PolicyDocument:
            Version: "2012-10-17"
            Statement:
              - {Effect: Allow, Action: ecr:GetAuthorizationToken, Resource: "*"}
              - Effect: Allow
                Action: [ecr:BatchCheckLayerAvailability, ecr:BatchGetImage, ecr:GetDownloadUrlForLayer]
                Resource: !Sub arn:${AWS::Partition}:ecr:${AWS::Region}:${AWS::AccountId}:repository/${ImageRepository}
              - {Effect: Allow, Action: [logs:CreateLogStream, logs:PutLogEvents], Resource: !GetAtt Logs.Arn}
              - Effect: Allow
                Action: secretsmanager:GetSecretValue
                Resource: [!Ref AuroraPassword, !If [OnRedshift, !Ref RedshiftPassword, !Ref AWS::NoValue]]
  UseLake:
    Type: AWS::IAM::ManagedPolicy
    Properties:
      PolicyDocument:
        Version: "2012-10-17"
        Statement:
          # On the whole bucket, or S3 would answer 403 for a file that is not there.
          - {Effect: Allow, Action: s3:ListBucket, Resource: !GetAtt Lake.Arn}
          - Effect: Allow
            Action: [s3:GetObject, s3:PutObject, s3:DeleteObject, s3:AbortMultipartUpload]
            Resource: !Sub ${Lake.Arn}/lake/*
          - {Effect: Deny, Action: s3:DeleteObject, Resource: !Sub "${Lake.Arn}/lake/raw/*"}
          # Dagster makes this call wherever it opens its instance. It cannot be limited to a resource.
          - {Effect: Allow, Action: ecs:DescribeTaskDefinition, Resource: "*"}
  RunRole:
    Type: AWS::IAM::Role
    Properties:
      ManagedPolicyArns: [!Ref UseLake]
      AssumeRolePolicyDocument:
        Version: "2012-10-17"
        Statement:
          - Effect: Allow
            Action: sts:AssumeRole
            Principal: {Service: ecs-tasks.amazonaws.com}
            Condition: {StringEquals: {aws:SourceAccount: !Ref AWS::AccountId}}
  DagsterRole:
    Type: AWS::IAM::Role
    Properties:
      ManagedPolicyArns: [!Ref UseLake]
      AssumeRolePolicyDocument:
        Version: "2012-10-17"
        Statement:
          - Effect: Allow
            Action: sts:AssumeRole
            Principal: {Service: ecs-tasks.amazonaws.com}
            Condition: {StringEquals: {aws:SourceAccount: !Ref AWS::AccountId}}
      Policies:
        - PolicyName: launch-runs
          PolicyDocument:
            Version: "2012-10-17"
            Statement:
              - Effect: Allow
                Action: ecs:RunTask
                Resource: !Sub arn:${AWS::Partition}:ecs:${AWS::Region}:${AWS::AccountId}:task-definition/${AWS::StackName}-run:*
                Condition: {ArnEquals: {ecs:cluster: !GetAtt Cluster.Arn}}
              - Effect: Allow
                Action: [ecs:DescribeTasks, ecs:StopTask, ecs:TagResource]
                Resource: !Sub arn:${AWS::Partition}:ecs:${AWS::Region}:${AWS::AccountId}:task/${Cluster}/*
              - Effect: Allow
                Action: iam:PassRole
                Resource: [!GetAtt StartRole.Arn, !GetAtt RunRole.Arn]
                Condition: {StringEquals: {iam:PassedToService: ecs-tasks.amazonaws.com}}
              - {Effect: Allow, Action: logs:GetLogEvents, Resource: !GetAtt Logs.Arn}
              # These cannot be limited to a resource. The first finds the task's network, the others are ECS Exec.
              - Effect: Allow
                Action:
                  - ec2:DescribeNetworkInterfaces
                  - ssmmessages:CreateControlChannel
                  - ssmmessages:CreateDataChannel
                  - ssmmessages:OpenControlChannel
                  - ssmmessages:OpenDataChannel
                Resource: "*"

  # CloudFormation has no way to share a list, so the three containers repeat their variables.
  RunTask:
    Type: AWS::ECS::TaskDefinition
    Properties:
      Family: !Sub ${AWS::StackName}-run
      RequiresCompatibilities: [FARGATE]
      NetworkMode: awsvpc
      Cpu: "2048"
      Memory: "4096"
      ExecutionRoleArn: !GetAtt StartRole.Arn
      TaskRoleArn: !GetAtt RunRole.Arn
      ContainerDefinitions:
        - Name: run
          Image: !Ref Image
          LinuxParameters: {InitProcessEnabled: true}
          LogConfiguration:
            LogDriver: awslogs
            Options: {awslogs-group: !Ref Logs, awslogs-region: !Ref AWS::Region, awslogs-stream-prefix: run}
          Environment:
            - {Name: AIRDATA_LAKE, Value: !Sub "s3://${Lake}/lake"}
            - Name: AIRDATA_WAREHOUSE
              Value: !If
                - OnRedshift
                - !Sub redshift://airdata@${Workgroup.Workgroup.Endpoint.Address}:5439/airdata
                - !Sub postgresql://airdata@${Aurora.Endpoint.Address}:5432/airdata?sslmode=require
            - {Name: AIRDATA_REDSHIFT_IAM_ROLE, Value: !If [OnRedshift, !GetAtt CopyRole.Arn, ""]}
            - {Name: AIRDATA_READER_ROLE, Value: !Ref ReaderRole}
            - {Name: AIRDATA_DAGSTER_HOME, Value: /home/airdata/ecs}
            - {Name: AWS_DEFAULT_REGION, Value: !Ref AWS::Region}
            - {Name: DAGSTER_HOME, Value: /home/airdata/ecs}
            - {Name: DAGSTER_RUN_TASK_DEFINITION, Value: !Sub "${AWS::StackName}-run"}
            - {Name: DAGSTER_PG_HOST, Value: !GetAtt Aurora.Endpoint.Address}
            - {Name: DAGSTER_PG_PORT, Value: "5432"}
            - {Name: DAGSTER_PG_DB, Value: airdata}
            - {Name: DAGSTER_PG_USER, Value: airdata}
          Secrets:
            - {Name: DAGSTER_PG_PASSWORD, ValueFrom: !Ref AuroraPassword}
            - {Name: AIRDATA_WAREHOUSE_PASSWORD, ValueFrom: !If [OnRedshift, !Ref RedshiftPassword, !Ref AuroraPassword]}
  DagsterTask:
    Type: AWS::ECS::TaskDefinition
    Properties:
      RequiresCompatibilities: [FARGATE]
      NetworkMode: awsvpc
      Cpu: "1024"
      Memory: "4096"
      ExecutionRoleArn: !GetAtt StartRole.Arn
      TaskRoleArn: !GetAtt DagsterRole.Arn
      ContainerDefinitions:
        # The UI has no login, so it listens on the task's loopback and is reached through Session Manager.
        - Name: webserver
          Image: !Ref Image
          Command: [dagster-webserver, --workspace, workspace.yaml, --host, 127.0.0.1, --port, "3000"]
          LinuxParameters: {InitProcessEnabled: true}
          LogConfiguration:
            LogDriver: awslogs
            Options: {awslogs-group: !Ref Logs, awslogs-region: !Ref AWS::Region, awslogs-stream-prefix: webserver}
          Environment:
            - {Name: AIRDATA_LAKE, Value: !Sub "s3://${Lake}/lake"}
            - Name: AIRDATA_WAREHOUSE
              Value: !If
                - OnRedshift
                - !Sub redshift://airdata@${Workgroup.Workgroup.Endpoint.Address}:5439/airdata
                - !Sub postgresql://airdata@${Aurora.Endpoint.Address}:5432/airdata?sslmode=require
            - {Name: AIRDATA_REDSHIFT_IAM_ROLE, Value: !If [OnRedshift, !GetAtt CopyRole.Arn, ""]}
            - {Name: AIRDATA_READER_ROLE, Value: !Ref ReaderRole}
            - {Name: AIRDATA_DAGSTER_HOME, Value: /home/airdata/ecs}
            - {Name: AWS_DEFAULT_REGION, Value: !Ref AWS::Region}
            - {Name: DAGSTER_HOME, Value: /home/airdata/ecs}
            - {Name: DAGSTER_RUN_TASK_DEFINITION, Value: !Sub "${AWS::StackName}-run"}
            - {Name: DAGSTER_PG_HOST, Value: !GetAtt Aurora.Endpoint.Address}
            - {Name: DAGSTER_PG_PORT, Value: "5432"}
            - {Name: DAGSTER_PG_DB, Value: airdata}
            - {Name: DAGSTER_PG_USER, Value: airdata}
          Secrets:
            - {Name: DAGSTER_PG_PASSWORD, ValueFrom: !Ref AuroraPassword}
            - {Name: AIRDATA_WAREHOUSE_PASSWORD, ValueFrom: !If [OnRedshift, !Ref RedshiftPassword, !Ref AuroraPassword]}
        - Name: daemon
          Image: !Ref Image
          Command: [dagster-daemon, run, --workspace, workspace.yaml]
          LinuxParameters: {InitProcessEnabled: true}
          LogConfiguration:
            LogDriver: awslogs
            Options: {awslogs-group: !Ref Logs, awslogs-region: !Ref AWS::Region, awslogs-stream-prefix: daemon}
          Environment:
            - {Name: AIRDATA_LAKE, Value: !Sub "s3://${Lake}/lake"}
            - Name: AIRDATA_WAREHOUSE
              Value: !If
                - OnRedshift
                - !Sub redshift://airdata@${Workgroup.Workgroup.Endpoint.Address}:5439/airdata
                - !Sub postgresql://airdata@${Aurora.Endpoint.Address}:5432/airdata?sslmode=require
            - {Name: AIRDATA_REDSHIFT_IAM_ROLE, Value: !If [OnRedshift, !GetAtt CopyRole.Arn, ""]}
            - {Name: AIRDATA_READER_ROLE, Value: !Ref ReaderRole}
            - {Name: AIRDATA_DAGSTER_HOME, Value: /home/airdata/ecs}
            - {Name: AWS_DEFAULT_REGION, Value: !Ref AWS::Region}
            - {Name: DAGSTER_HOME, Value: /home/airdata/ecs}
            - {Name: DAGSTER_RUN_TASK_DEFINITION, Value: !Sub "${AWS::StackName}-run"}
            - {Name: DAGSTER_PG_HOST, Value: !GetAtt Aurora.Endpoint.Address}
            - {Name: DAGSTER_PG_PORT, Value: "5432"}
            - {Name: DAGSTER_PG_DB, Value: airdata}
            - {Name: DAGSTER_PG_USER, Value: airdata}
          Secrets:
            - {Name: DAGSTER_PG_PASSWORD, ValueFrom: !Ref AuroraPassword}
            - {Name: AIRDATA_WAREHOUSE_PASSWORD, ValueFrom: !If [OnRedshift, !Ref RedshiftPassword, !Ref AuroraPassword]}
  Dagster:
    Type: AWS::ECS::Service
    DependsOn: [AuroraWriter, RunTask]
    Properties:
      Cluster: !Ref Cluster
      TaskDefinition: !Ref DagsterTask
      LaunchType: FARGATE
      DesiredCount: 1
      EnableExecuteCommand: true
      # Two daemons must never run at once, so the old task stops before the new one starts.
      AvailabilityZoneRebalancing: DISABLED
      DeploymentConfiguration:
        MinimumHealthyPercent: 0
        MaximumPercent: 100
        DeploymentCircuitBreaker: {Enable: true, Rollback: true}
      NetworkConfiguration:
        AwsvpcConfiguration: {AssignPublicIp: DISABLED, Subnets: !Ref Subnets, SecurityGroups: [!Ref Tasks]}

Outputs:
  Lake:
    Value: !Sub s3://${Lake}/lake
  Cluster:
    Value: !Ref Cluster
  Service:
    Value: !GetAtt Dagster.Name
  WarehouseHost:
    Value: !If [OnRedshift, !GetAtt Workgroup.Workgroup.Endpoint.Address, !GetAtt Aurora.Endpoint.Address]
  WarehousePassword:
    Description: The secret that holds the password of the user airdata.
    Value: !If [OnRedshift, !Ref RedshiftPassword, !Ref AuroraPassword]
  AnalystsSecurityGroup:
    Value: !Ref Analysts
