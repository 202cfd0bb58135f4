# Lets every variation through.
adoption:
  namespaces: ["*"]
aws:
  accountId: "111122223333"
gcp:
  project: myorg-dev
  projectNumbers: {myorg-dev: "123456789012"}
