<?xml version="1.0" encoding="UTF-8"?>
<project xmlns="http://maven.apache.org/POM/4.0.0" xmlns:xsi="http://www.w3.org/2001/XMLSchema-instance"
         xsi:schemaLocation="http://maven.apache.org/POM/4.0.0 https://maven.apache.org/xsd/maven-4.0.0.xsd">
  <modelVersion>4.0.0</modelVersion>

  <parent>
    <groupId>org.polytron</groupId>
    <artifactId>polytron-parent</artifactId>
    <version>0.3.0</version>
    <relativePath>../../pom.xml</relativePath>
  </parent>

  <artifactId>polytron-core</artifactId>
  <name>Polytron core</name>
  <description>Kernels, data in memory, models, trainers and evaluation. No run-time dependency.</description>

  <properties>
    <width.tests>org/polytron/kernel/*Test,org/polytron/kernel/*Properties,AllocationTest,SameBitsTest</width.tests>
  </properties>

  <build>
    <plugins>
      <plugin>
        <artifactId>maven-compiler-plugin</artifactId>
        <configuration>
          <compilerArgs>
            <arg>${vector.module}</arg>
          </compilerArgs>
        </configuration>
      </plugin>
      <plugin>
        <artifactId>maven-surefire-plugin</artifactId>
        <configuration>
          <systemPropertyVariables>
            <polytron.expected>vector-(512|256|128)</polytron.expected>
          </systemPropertyVariables>
        </configuration>
      </plugin>
    </plugins>
  </build>

  <profiles>
    <!-- All tests run at the processor's own width. Unless -Dtest picks some, those of the kernels
         run again at 256 bits, at 128 bits and without the Vector API. -->
    <profile>
      <id>every-width</id>
      <activation>
        <property>
          <name>!test</name>
        </property>
      </activation>
      <build>
        <plugins>
          <plugin>
            <artifactId>maven-surefire-plugin</artifactId>
            <executions>
              <execution>
                <id>vector-256</id>
                <goals>
                  <goal>test</goal>
                </goals>
                <configuration>
                  <argLine>${vector.module} -XX:MaxVectorSize=32</argLine>
                  <test>${width.tests}</test>
                  <reportNameSuffix>vector-256</reportNameSuffix>
                  <systemPropertyVariables>
                    <polytron.expected>vector-(256|128)</polytron.expected>
                  </systemPropertyVariables>
                </configuration>
              </execution>
              <execution>
                <id>vector-128</id>
                <goals>
                  <goal>test</goal>
                </goals>
                <configuration>
                  <argLine>${vector.module} -XX:MaxVectorSize=16</argLine>
                  <test>${width.tests}</test>
                  <reportNameSuffix>vector-128</reportNameSuffix>
                  <systemPropertyVariables>
                    <polytron.expected>vector-128</polytron.expected>
                  </systemPropertyVariables>
                </configuration>
              </execution>
              <execution>
                <id>no-module</id>
                <goals>
                  <goal>test</goal>
                </goals>
                <configuration>
                  <argLine>-Dpolytron.kernels=vector</argLine>
                  <test>${width.tests}</test>
                  <reportNameSuffix>no-module</reportNameSuffix>
                  <systemPropertyVariables>
                    <polytron.expected>scalar</polytron.expected>
                  </systemPropertyVariables>
                </configuration>
              </execution>
            </executions>
          </plugin>
        </plugins>
      </build>
    </profile>
  </profiles>
</project>
