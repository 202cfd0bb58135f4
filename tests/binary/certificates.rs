//! Certificates in the shape of Crossplane's: the CA and its leaves share one subject and one serial.

use rcgen::{BasicConstraints, CertificateParams, CertifiedIssuer, DnType, IsCa, KeyPair};
use tonic::transport::Identity;

pub const SERVER_NAME: &str = "function-platform.crossplane-system";

pub struct Authority(CertifiedIssuer<'static, KeyPair>);

fn params(names: &[&str]) -> CertificateParams {
    let mut params = CertificateParams::new(names.iter().map(|name| name.to_string()).collect::<Vec<_>>()).unwrap();
    params.distinguished_name.push(DnType::CommonName, "Crossplane");
    params.serial_number = Some(2022.into());
    params
}

impl Authority {
    pub fn new() -> Self {
        let mut params = params(&[]);
        params.is_ca = IsCa::Ca(BasicConstraints::Unconstrained);
        Self(CertifiedIssuer::self_signed(params, KeyPair::generate().unwrap()).unwrap())
    }

    pub fn pem(&self) -> String {
        self.0.pem()
    }

    fn issue(&self, name: &str) -> (String, String) {
        let key = KeyPair::generate().unwrap();
        (params(&[name]).signed_by(&key, &self.0).unwrap().pem(), key.serialize_pem())
    }

    pub fn client(&self) -> Identity {
        let (certificate, key) = self.issue("crossplane.crossplane-system");
        Identity::from_pem(certificate, key)
    }

    /// A folder like the one that Crossplane mounts in the function's pod.
    pub fn server_folder(&self) -> tempfile::TempDir {
        let (folder, (certificate, key)) = (tempfile::tempdir().unwrap(), self.issue(SERVER_NAME));
        for (name, pem) in [("ca.crt", self.pem()), ("tls.crt", certificate), ("tls.key", key)] {
            std::fs::write(folder.path().join(name), pem).unwrap();
        }
        folder
    }
}
